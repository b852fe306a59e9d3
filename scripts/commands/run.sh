# shellcheck shell=bash
# Usage: run [ARGUMENT...]
# Builds the program with its viewer, and races 8 bots: pitwall demo.
source "$(dirname "$0")/../common.sh"

build_web_if_possible
run_pitwall demo "$@"

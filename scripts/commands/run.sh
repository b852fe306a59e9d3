# shellcheck shell=bash
# Usage: run [ARGUMENT...]
# Builds the program and races 8 bots: pitwall demo.
source "$(dirname "$0")/../common.sh"

run_pitwall demo "$@"

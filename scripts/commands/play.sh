# shellcheck shell=bash
# Usage: play [ARGUMENT...]
# Builds the program with its pages, serves the game and prints its address: pitwall play.
source "$(dirname "$0")/../common.sh"

build_web_if_possible
run_pitwall play "$@"

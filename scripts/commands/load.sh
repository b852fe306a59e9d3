# shellcheck shell=bash
# Usage: load [ARGUMENT...]
# Builds the program and measures how many matches this host holds: pitwall load.
source "$(dirname "$0")/../common.sh"

run_pitwall load "$@"

# shellcheck shell=bash
# Usage: bench [ARGUMENT...]
# Builds the program and measures it: pitwall bench.
source "$(dirname "$0")/../common.sh"

run_pitwall bench "$@"

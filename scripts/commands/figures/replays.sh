# shellcheck shell=bash
# Usage: figures replays [FILES]
# Measures the size of an 8-car replay of three minutes, and how fast one and many verify.
source "$(dirname "$0")/../../common.sh"

find_pitwall
exec node "$root/tests/evidence/figures.mjs" "${1:-8}"

# shellcheck shell=bash
# Usage: figures resume [MATCHES [SEATS]]
# Times a restart and a move of 50 matches of 8 cars, and the journal's share of the CPU.
source "$(dirname "$0")/../../common.sh"

find_pitwall
exec node "$root/tests/resume/figures.mjs" "${1:-50}" "${2:-8}"

# shellcheck shell=bash
# Usage: kills [COUNT [SEED]]
# Kills a busy server 200 times at seeded moments: no announced result may be lost.
source "$(dirname "$0")/../operations.sh"

find_pitwall
exec node "$root/tests/evidence/kills.mjs" "${1:-200}" "${2:-1}"

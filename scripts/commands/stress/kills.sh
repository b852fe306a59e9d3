# shellcheck shell=bash
# Usage: stress kills [COUNT [SEED [unresumed]]]
# Kills two busy servers 200 times at seeded moments: every match must finish.
source "$(dirname "$0")/../../common.sh"

find_pitwall
# A server that resumes nothing must still lose no result that it has announced.
suite=resume
[[ ${3:-} != unresumed ]] || suite=evidence
exec node "$root/tests/$suite/kills.mjs" "${1:-200}" "${2:-1}"

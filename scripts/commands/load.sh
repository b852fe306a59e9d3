# shellcheck shell=bash
# Usage: load [ARGUMENT...]
# Runs pitwall load with random presses and with a real race's, and compares their cost with Jolt's step.
source "$(dirname "$0")/../peers.sh"

# With these there is one run, or none, and its output is all that is wanted.
if grep -qE -e '^--(play|admin|json|help)(=|$)' < <(printf '%s\n' "$@"); then run_pitwall load "$@"; fi

need web
[[ -n ${PITWALL:-} ]] || build release pitwall compare_engines
PITWALL=$(realpath "${PITWALL:-$root/build/release/pitwall}")
if get_jolt; then export JOLT_COMMAND="${peers@Q}/run_jolt/run_jolt"; fi
export PITWALL
exec node "$root/tests/fleet/load.mjs" "$@"

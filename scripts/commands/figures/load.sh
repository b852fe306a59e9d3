# shellcheck shell=bash
# Usage: figures load [ARGUMENT...]
# Runs pitwall load with random presses and with a real race's, and compares their cost with Jolt's step.
source "$(dirname "$0")/../../peers.sh"

# With these there is one run, or none, and its output is all that is wanted.
if grep -qE -e '^--(play|admin|json|help)(=|$)' < <(printf '%s\n' "$@"); then run_pitwall load "$@"; fi

find_pitwall pitwall compare_engines
if get_jolt; then export JOLT_COMMAND="${peers@Q}/run_jolt/run_jolt"; fi
exec node "$root/tests/fleet/load.mjs" "$@"

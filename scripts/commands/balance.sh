# shellcheck shell=bash
# Usage: balance [--seed N] [draw|duel|play|strengths|skills|cars|class|holds|search|finishes]...
# Checks that the build and the play decide a race under `battle`, and that the draw does not.
source "$(dirname "$0")/../common.sh"

build release balance_figures
"$root/build/release/tests/game/balance_figures" --threads "$jobs" "$@"

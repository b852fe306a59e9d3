# shellcheck shell=bash
# Usage: race-figures [cars|hinges|seats]
# Measures the figures that docs/racing.md quotes. All of them take about 5 minutes.
source "$(dirname "$0")/../common.sh"

build release race_figures
"$root/build/release/tests/game/race_figures" "$@"

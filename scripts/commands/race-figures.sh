# shellcheck shell=bash
# Usage: race-figures
# Measures how far the hinges open in a race of 8, which docs/racing.md quotes.
source "$(dirname "$0")/../common.sh"

build release race_figures
"$root/build/release/tests/game/race_figures"

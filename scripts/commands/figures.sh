# shellcheck shell=bash
# Usage: figures
# Measures the figures that docs/physics.md and docs/joints.md quote.
source "$(dirname "$0")/../common.sh"

build release physics_tests scene_tests
"$root/build/release/tests/sim/physics_tests" '[figure]'
"$root/build/release/tests/scenes/scene_tests" '[figure]'

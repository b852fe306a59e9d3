# shellcheck shell=bash
# Usage: figures physics
# Measures the figures that docs/physics.md, docs/joints.md, docs/real-cars.md and docs/racing.md quote.
source "$(dirname "$0")/../../common.sh"

build release physics_tests scene_tests real_car_tests game_tests
"$root/build/release/tests/sim/physics_tests" '[figure]'
"$root/build/release/tests/scenes/scene_tests" '[figure]'
"$root/build/release/tests/real_cars/real_car_tests" '[figure]'
"$root/build/release/tests/game/game_tests" '[figure]'

# shellcheck shell=bash
# Usage: figures physics
# Measures the accuracy of contacts, joints and real cars against their limits.
source "$(dirname "$0")/../../common.sh"

build release physics_tests scene_tests real_car_tests game_tests
status=0
for program in sim/physics_tests scenes/scene_tests real_cars/real_car_tests game/game_tests; do
  "$root/build/release/tests/$program" --warn NoTests '[figure]' || status=1
done
exit $status

# shellcheck shell=bash
# Usage: goldens [--new-bots | --new-physics]
# Records the goldens anew, after a change to the built-in content.
source "$(dirname "$0")/../common.sh"
cd "$root"

# The goldens that may keep their setup and have another outcome.
case $* in
  '') may_change='^$' ;;
  --new-bots) may_change='^race-' ;;
  --new-physics) may_change='.' ;;
  *)
    say "goldens takes only --new-bots or --new-physics"
    exit 2
    ;;
esac

physics=$(sed -n 's/.* current_physics_version = \([0-9]*\);/\1/p' sim/include/pitwall/sim/constants.hpp)
released=$(<tests/compatibility/released.sha256)
if [[ $* == --new-physics && $released == *"/physics-${physics:?}.pwr"* ]]; then
  say "physics version $physics is released, so its bits never change;" \
    "see 'Change the physics' in docs/determinism.md"
  exit 1
fi

recorded=server/conformance/recorded.txt
programs=build/release/tests/conformance
fresh=build/release/recorded.txt
build release bake_goldens play_goldens
$programs/bake_goldens current | $programs/play_goldens | grep -v '^#' >$fresh

# The same setup with another outcome is a change of physics, which no one should record by accident.
changed=$(comm -12 <(grep ' setup ' $recorded | sort) <(grep ' setup ' $fresh | sort) |
  while read -r name _; do
    [[ $name =~ $may_change ]] ||
      cmp -s <(grep "^$name " $recorded) <(grep "^$name " $fresh) || printf ' %s' "$name"
  done)
if [[ -n $changed ]]; then
  say "these have the recorded setup, but another outcome:$changed"
  say "see 'Change the physics' in docs/determinism.md"
  exit 1
fi
cp $fresh $recorded
say "recorded $(grep -c ' setup ' $recorded) goldens in $recorded"

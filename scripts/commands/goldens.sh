# shellcheck shell=bash
# Usage: goldens [--new-physics]
# Records the goldens anew, after a change to the built-in content.
source "$(dirname "$0")/../common.sh"
cd "$root"

if (($# > 0)) && [[ $* != --new-physics ]]; then
  say "goldens takes only --new-physics"
  exit 2
fi

recorded=server/conformance/recorded.txt
programs=build/release/tests/conformance
fresh=build/release/recorded.txt
build release bake_goldens play_goldens
$programs/bake_goldens all | $programs/play_goldens | grep -v '^#' >$fresh

# The same setup with another outcome is a change of physics, which no one should record by accident.
changed=$(comm -12 <(grep ' setup ' $recorded | sort) <(grep ' setup ' $fresh | sort) |
  while read -r name _; do
    cmp -s <(grep "^$name " $recorded) <(grep "^$name " $fresh) || printf ' %s' "$name"
  done)
if [[ -n $changed && $# == 0 ]]; then
  say "these have the recorded setup, but another outcome:$changed"
  say "see 'Change the physics' in docs/determinism.md; --new-physics records them all the same"
  exit 1
fi
cp $fresh $recorded
say "recorded $(grep -c ' setup ' $recorded) goldens in $recorded"
if (($# > 0)); then ./dev fixtures --overwrite; fi

# shellcheck shell=bash
# Moves a test to an empty folder outside the checkout.
set -euo pipefail
here=$(dirname "$(realpath "${BASH_SOURCE[0]}")")
checkout=${here%/tests/install}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export XDG_STATE_HOME=$scratch/state

# runs_the_demo PROGRAM
runs_the_demo() {
  "$1" demo --pace fast --json --replays replays | grep -F '"verdict":"holds"' >/dev/null
}

# runs_the_consumer PROGRAM
runs_the_consumer() { "$1" | grep -x 'The ball rests at a height of 0.010 m'; }

# runs_the_verifier PROGRAM
runs_the_verifier() { "$1" <"$checkout/tests/compatibility/0.1.0/physics-1.pwr"; }

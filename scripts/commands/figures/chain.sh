# shellcheck shell=bash
# Usage: figures chain
# Measures the stretch of a heavy-ended chain in Pitwall and in Rapier. Needs Node and npm.
source "$(dirname "$0")/../../peers.sh"

get_rapier || exit 2
build release physics_tests
"$root/build/release/tests/sim/physics_tests" --warn NoTests 'A chain whose end*'
node "$root/tests/bench/rapier_chain.cjs"

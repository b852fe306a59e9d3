# shellcheck shell=bash
# Usage: chain
# Measures the stretch of a heavy-ended chain in Pitwall and in Rapier. Needs Node and npm.
source "$(dirname "$0")/../common.sh"

if ! command -v npm >/dev/null; then
  say "npm is missing: install Node 18 or later"
  exit 2
fi
build release physics_tests
npm install --silent --prefix "$root/build/peers" @dimforge/rapier3d-deterministic-compat@0.21.0 >&2
"$root/build/release/tests/sim/physics_tests" 'A chain whose end*'
NODE_PATH=$root/build/peers/node_modules node "$root/tests/bench/rapier_chain.cjs"

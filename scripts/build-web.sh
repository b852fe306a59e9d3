#!/usr/bin/env bash
# Usage: build-web.sh [CMAKE_ARGUMENT...]
# Makes build/web: the viewer, which the program's next build takes in, and the npm package. It needs
# the groups build, wasm and web of packages.txt.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."
exec >&2

scripts/install-npm-packages.sh
cmake --preset wasm --log-level=WARNING "$@" >/dev/null
cmake --build build/wasm --parallel "${JOBS:-$(nproc)}" --target pitwall_c

module=build/wasm/client/c/pitwall.wasm
stamp=build/web/stamp
if [[ ! -f $stamp || -n $(find $module client/web -name node_modules -prune -o -newer $stamp -print) ]]; then
  node client/web/build.mjs $module build/web
  (cd build/web && npm pack --silent ./package >/dev/null)
  touch $stamp
fi

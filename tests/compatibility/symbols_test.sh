#!/usr/bin/env bash
# Usage: symbols_test.sh NM OBJECT...
# The linker keeps one copy of each inline function. An archived simulation may share only the
# libraries' with the tree, and none from a kernel for AVX2, which not every processor can run.
set -euo pipefail

symbols=$("$1" --extern-only --defined-only --print-file-name "${@:2}")
grep -q ' T _ZN10pitwall_v1' <<<"$symbols"

shared=$(grep -v ' [^ ]*pitwall_v1[^ ]*$' <<<"$symbols")
if grep -E ' T |7pitwall[^ ]*$|kernel_avx2[^ ]* W _Z' <<<"$shared"; then
  echo "the archive defines these outside its own namespace"
  exit 1
fi

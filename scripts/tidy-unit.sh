#!/usr/bin/env bash
# Usage: tidy-unit.sh BUILD_FOLDER FILE
# Runs clang-tidy on one file or batch. Prints its report whole, so parallel runs do not interleave.
set -uo pipefail

# A source in no target borrows a neighbour's flags, which may lack the layers' public headers.
includes=()
for folder in "$PWD"/*/include; do includes+=("--extra-arg=-I$folder"); done

report=$(clang-tidy-22 -p "$1" --quiet "${includes[@]}" "$2" 2>&1)
status=$?
echo "clang-tidy: ${2#"$PWD"/} (${SECONDS} s)"
((status != 0)) || exit 0

grep -v ' generated\.$' <<<"$report"
if [[ $2 == */Unity/* && $report == *clang-diagnostic-error* ]]; then
  echo "If these files compile one by one, two of them share a file-local name. Rename one, or set"
  echo "the source property SKIP_UNITY_BUILD_INCLUSION on a file that has to stand alone."
fi
exit 1

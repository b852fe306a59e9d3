#!/usr/bin/env bash
# Usage: check-rules.sh FILE...   (paths from the root of the tree)
# Refuses what would let the simulation differ between runs or platforms, and includes that point
# the wrong way.
set -euo pipefail
files=("$@")
status=0

# forbid PATH_PATTERN CODE_PATTERN REASON: both patterns are extended regular expressions.
forbid() {
  local file line
  for file in "${files[@]}"; do
    [[ $file =~ $1 ]] || continue
    while IFS= read -r line; do
      echo "$file:${line%%:*}: error: $3: ${line#*:}"
      status=1
    done < <(sed 's://.*::' "$file" | grep -nE -- "$2")
  done
}

include='^\s*#\s*include\s*[<"]'

# one_way PREFIX FOLDER...: no folder includes from one that is later in the list.
one_way() {
  local prefix=$1 folder IFS='|'
  shift
  while (($# > 1)); do
    folder=$1
    shift
    forbid "^$prefix$folder/" "$include(pitwall/)?$prefix($*)/" \
      "$prefix$folder/ may not include from what is built on it"
  done
}

one_way '' sim protocol client server
one_way sim/ math collision dynamics vehicle world race
one_way server/ base config telemetry content match transport storage hosting \
  conformance load workshop dispute viewer delivery agones api app cli
forbid '^(sim|protocol|client|server)/' "$include(\.\./|tests/)" \
  'include the product by its path from the root, and nothing from the tests'
forbid '^[a-z]+/include/' "$include(sim|protocol|client|server)/" \
  'a public header may not include a private one'

forbid ^sim/ "$include(chrono|ctime|time\.h)>|\bchrono::|\b(clock_gettime|gettimeofday|_*rdtsc)\b" \
  'the simulation has no clock'
io_headers='(io|i|o|f)stream|cstdio|stdio\.h|filesystem|unistd\.h|fcntl\.h|(sys|spdlog|boost)/.*'
forbid ^sim/ "$include($io_headers)>|\b(f?printf|f?puts|fopen|getenv)\s*\(" \
  'the simulation has no I/O'
forbid ^sim/ "${include}random>|\b(s?rand|random_device)\b" \
  'the random numbers of the standard library differ between platforms'
forbid ^sim/ '\b(thread_local|__thread)\b' 'the simulation has no thread-local state'
forbid ^sim/ '\bunordered_(multi)?(map|set)\b' 'the order of an unordered container is not fixed'
inexact='(a?(sin|cos|tan)h?|atan2|sincos|exp(2|m1)?|log(2|10|1p)?|pow|cbrt|hypot|erfc?|[lt]gamma|fma)'
forbid ^sim/ "(\bstd::|(^|[^[:alnum:]_:.>])(::)?|__builtin_)${inexact}[fl]?\s*\(" \
  'the math library of the platform rounds differently elsewhere; use sim/math'

exit "$status"

#!/usr/bin/env bash
# Usage: check-rules.sh FILE...   (paths from the root of the tree)
# Refuses what would let the simulation differ between runs or platforms, includes that point
# the wrong way or form a circle, and a type that is defined twice.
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
server_folders=(base config telemetry content match transport storage hosting
  conformance load workshop dispute viewer delivery agones api app cli)
one_way server/ "${server_folders[@]}"
for file in "${files[@]}"; do
  [[ $file =~ ^server/([^/]+)/ && " ${server_folders[*]} " != *" ${BASH_REMATCH[1]} "* ]] || continue
  echo "$file:1: error: give its folder a place in the order in scripts/check-rules.sh"
  status=1
done
forbid '^(sim|protocol|client|server)/' "$include(\.\./|tests/)" \
  'include the product by its path from the root, and nothing from the tests'
forbid '^[a-z]+/include/' "$include(sim|protocol|client|server)/" \
  'a public header may not include a private one'

# Prints "FILE OTHER" for each file that a header includes, or that a module imports.
list_dependencies() {
  local file
  for file in "${files[@]}"; do
    if [[ $file == *.ts ]]; then
      sed -nE "s|.*from '(\.[^']*)\.js'.*|${file%/*}/\1.ts|p" "$file" |
        xargs --no-run-if-empty realpath --canonicalize-missing --no-symlinks --relative-to=. |
        sed "s|^|$file |"
    elif [[ $file =~ \.(h|hpp)$ ]]; then
      sed -nE "s|^#include \"(.*)\".*|${file#*/include/} \1|p" "$file"
    fi
  done
}

if ! circle=$(list_dependencies | tsort 2>&1 >/dev/null); then
  echo "error: these files depend on each other in a circle:"
  echo "$circle"
  status=1
fi

# The linker would take two types of one name for one, and say nothing.
list_twice_defined() {
  awk 'FILENAME !~ /\.[ch]pp$/ { nextfile }
    FNR == 1 { depth = 0 }
    /^namespace .*\{$/ { spaces[++depth] = $2 == "{" ? FILENAME : $2 }
    /^\}  \/\/ namespace/ { --depth }
    /^(class|struct|enum class) [[:alnum:]_]+ (final )?[{:]/ {
      name = ""
      for (i = 1; i <= depth; ++i) name = name spaces[i] "::"
      name = name ($1 == "enum" ? $3 : $2)
      if (!(name in first)) first[name] = FILENAME
      if (first[name] != FILENAME) print FILENAME ":" FNR ": error: " name " is also in " first[name]
    }' "${files[@]}" </dev/null
}
if list_twice_defined | grep .; then status=1; fi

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

#!/usr/bin/env bash
# Usage: rules_test.sh CHECK_RULES
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

status=0
while read -r expected file code; do
  mkdir -p "$(dirname "$file")"
  printf '#pragma once\n%s\n' "$code" >"$file"
  if report=$("$1" "$file"); then
    verdict=allowed
  elif [[ $report == "$file:2: error: "* ]]; then
    verdict=refused
  else
    verdict="refused without its place"
  fi
  if [[ $verdict != "$expected" ]]; then
    echo "$verdict in $file: $code"
    status=1
  fi
done <<'CASES'
refused sim/race/a.cpp #include <chrono>
refused sim/race/a.cpp #include <fstream>
refused sim/race/a.cpp #include <sys/time.h>
refused sim/race/a.cpp #include <random>
refused sim/race/a.cpp std::printf("%d", laps);
refused sim/race/a.cpp thread_local int scratch;
refused sim/race/a.cpp std::unordered_map<int, int> seats;
refused sim/race/a.cpp y = std::sin(x);
refused sim/race/a.cpp y = 2 * atan2f(y, x);
refused sim/race/a.cpp y = ::pow(x, 0.5);
refused sim/race/a.cpp y = __builtin_fma(a, b, c);
refused sim/race/a.cpp #include "pitwall/protocol/messages.hpp"
refused sim/math/a.hpp #include "sim/collision/materials.hpp"
refused sim/vehicle/a.cpp #include "sim/race/rules.hpp"
refused sim/include/pitwall/sim/a.hpp #include "sim/math/bytes.hpp"
refused protocol/a.cpp #include <pitwall/client/bot.hpp>
refused client/a.cpp #include "server/transport/socket.hpp"
refused client/a.cpp #include "../server/transport/socket.hpp"
refused server/a.cpp #include "tests/sim/support/cars.hpp"
refused server/base/a.hpp #include "server/config/config.hpp"
refused server/match/a.cpp #include "server/hosting/session.hpp"
refused server/api/a.cpp #include "server/app/server.hpp"
allowed server/cli/a.cpp #include "server/app/server.hpp"
allowed sim/race/a.cpp y = std::sqrt(x) + std::abs(x) + std::floor(x) + sine(x) + turn.log();
allowed sim/race/a.cpp y = cosine(x);  // Not std::cos(x), which differs by platform.
allowed sim/race/a.cpp #include "sim/math/bytes.hpp"
allowed client/a.cpp #include "pitwall/protocol/messages.hpp"
allowed server/a.cpp #include <chrono>
CASES

# expect_refusal WORDS FILE...
expect_refusal() {
  if report=$("$check" "${@:2}") || [[ $report != *"$1"* ]]; then
    echo "not refused with \"$1\": ${*:2}"
    status=1
  fi
}
check=$1
mkdir -p server/unlisted web
touch server/unlisted/a.cpp
expect_refusal 'a place in the order' server/unlisted/a.cpp
echo '#include "server/base/b.hpp"' >server/base/a.hpp
echo '#include "server/base/a.hpp"' >server/base/b.hpp
"$check" server/base/a.hpp
expect_refusal circle server/base/{a,b}.hpp
echo "import { b } from './b.js';" >web/a.ts
echo "import type { A } from '../web/a.js';" >web/b.ts
"$check" web/a.ts
expect_refusal circle web/{a,b}.ts
printf 'namespace pitwall {\nclass Twin {};\n}  // namespace pitwall\n' | tee server/base/c.hpp >server/base/d.hpp
"$check" server/base/c.hpp
expect_refusal 'pitwall::Twin is also in' server/base/{c,d}.hpp
exit "$status"

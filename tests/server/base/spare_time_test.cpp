#include "server/base/spare_time.hpp"

#include <catch2/catch.hpp>
#include <ctime>

#include "server/base/loop.hpp"

namespace pitwall {
namespace {

TEST_CASE("Work that gives way stays within a CPU quota") {
  constexpr double cores = 0.2;
  SpareTime spare(cores);
  spare.enforce(true);
  spare.give_way();
  const Instant began = clock_now();
  const std::clock_t cpu_began = std::clock();
  while (std::clock() - cpu_began < CLOCKS_PER_SEC / 20) spare.give_way();
  // A busy machine only makes it take longer.
  CHECK(to_seconds(clock_now() - began) > 0.6 * 0.05 / cores);
}

}  // namespace
}  // namespace pitwall

#include "server/base/thread_pool.hpp"

#include <atomic>
#include <catch2/catch.hpp>
#include <thread>
#include <vector>

namespace pitwall {
namespace {

TEST_CASE("A thread pool runs each job once in each round") {
  const std::size_t threads = GENERATE(1, 2, 7);
  ThreadPool pool(threads);
  const Workers workers = pool.workers();
  std::vector<int> runs(threads);
  for (int round = 1; round <= 2000; ++round) {
    workers.run([&](std::size_t job) { ++runs[job]; });
    REQUIRE(runs == std::vector(threads, round));
  }
}

TEST_CASE("A thread pool's jobs run at the same time") {
  ThreadPool pool(3);
  std::atomic<int> arrived = 0;
  pool.workers().run([&](std::size_t /*job*/) {
    for (++arrived; arrived < 3;) std::this_thread::yield();
  });
  CHECK(arrived == 3);
}

}  // namespace
}  // namespace pitwall

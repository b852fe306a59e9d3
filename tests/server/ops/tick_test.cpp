#include <atomic>
#include <catch2/catch.hpp>
#include <future>
#include <thread>

#include "server/base/loop.hpp"
#include "server/base/process.hpp"
#include "server/hosting/tick_budget.hpp"
#include "server/hosting/tick_offsets.hpp"
#include "server/hosting/tick_watch.hpp"
#include "server/match/frame_clock.hpp"
#include "tests/server/content/scratch.hpp"

namespace pitwall {
namespace {

void keep_measuring(TickBudget& budget, const std::vector<double>& shares) {
  for (int round = 0; round < 200; ++round) budget.measure(shares, 0.25);
}

/// Books matches of 8 until one is refused.
int fill_budget(TickBudget& budget) {
  int matches = 0;
  for (; const std::optional<std::size_t> thread = budget.find_room(8); ++matches) {
    budget.book(*thread, 8);
  }
  return matches;
}

template <class Condition>
bool comes_true(const Condition& condition) {
  const Instant limit = clock_now() + std::chrono::minutes(1);
  while (!condition() && clock_now() < limit)
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  return condition();
}

TEST_CASE("A burst of lobbies is charged at what a running match was measured to cost") {
  TickBudget budget(1, 0.8);
  budget.book(0, 8);
  budget.start(0, 8);
  keep_measuring(budget, {0.15});
  CHECK(budget.load() == Approx(0.15));
  CHECK(fill_budget(budget) == 4);
  budget.release(0, 8, false);
  CHECK(fill_budget(budget) == 1);
}

TEST_CASE("A match goes to the thread with the most room and an empty thread always has room") {
  TickBudget budget(2, 0.8);
  budget.book(0, 8);
  budget.start(0, 8);
  keep_measuring(budget, {0.95, 0});
  CHECK(budget.find_room(8) == 1);
  budget.book(1, 8);
  CHECK_FALSE(budget.find_room(1));
  budget.release(0, 8, true);
  CHECK(budget.find_room(8) == 0);
}

TEST_CASE("The matches of a thread close their frames at times spread over the period") {
  TickOffsets beats;
  std::vector<double> shares;
  for (std::size_t count = 1; count <= 70; ++count) {
    shares.push_back(TickOffsets::share_of_period(beats.take()));
    std::ranges::sort(shares);
    double closest = shares.front() + 1 - shares.back();
    for (std::size_t i = 1; i < count; ++i) closest = std::min(closest, shares[i] - shares[i - 1]);
    REQUIRE(closest > 0.5 / static_cast<double>(count));
  }
  beats.release(5);
  CHECK(beats.take() == 5);
}

TEST_CASE("A frame clock starts on its beat and is still on it after a stall") {
  const Instant now = Instant() + 1000 * frame_period + frame_period / 2;
  CHECK(FrameClock::last_beat(now, 0.25) == Instant() + 1000 * frame_period + frame_period / 4);
  const Instant start = FrameClock::last_beat(now, 0.75);
  CHECK(now - start == frame_period / 2 + frame_period - frame_period * 3 / 4);

  FrameClock clock(start);
  const Instant woken = now + std::chrono::milliseconds(1234);
  int burst = 0;
  for (; clock.due() <= woken; ++burst) clock.tick(woken);
  CHECK(burst == 1 + FrameClock::max_catch_up_frames);
  CHECK((clock.due() - start) % frame_period == Duration::zero());
}

TEST_CASE("A tick load limit of 0 refuses nothing") {
  TickBudget budget(1, 0);
  budget.book(0, 8);
  keep_measuring(budget, {1});
  CHECK(budget.find_room(8) == 0);
}

TEST_CASE("A thread that hangs is named until it answers again") {
  const Log log("off");
  Metrics metrics;
  Loop loop("paced", log);
  const TickWatch watch(
      {.hang_timeout_s = 0.05}, metrics, log,
      {{WatchedThread::Role::paced, [&](Task task) { loop.post(std::move(task)); }}});
  std::promise<void> release;
  loop.post([held = release.get_future().share()] { held.wait(); });
  CHECK(comes_true([&] { return watch.hang().has_value(); }));
  CHECK(watch.hang() == "a thread (paced) has not answered for 0.05 s (hang_timeout_s)");
  CHECK(metrics.level(Metrics::Level::hung_threads) == 1);
  release.set_value();
  CHECK(comes_true([&] { return !watch.hang(); }));
}

TEST_CASE_METHOD(testing::Scratch, "The CPU quota is the tightest one on the cgroup's path") {
  const auto put = [&](const std::string& path, const std::string& text) {
    std::filesystem::create_directories((folder() / path).parent_path());
    write(path, text);
  };
  CHECK_FALSE(cpu_quota(folder()));
  SECTION("in version 2") {
    put("proc/self/cgroup", "0::/pods/one\n");
    put("sys/fs/cgroup/pods/one/cpu.max", "max 100000\n");
    CHECK_FALSE(cpu_quota(folder()));
    put("sys/fs/cgroup/pods/cpu.max", "150000 100000\n");
    put("sys/fs/cgroup/cpu.max", "400000 100000\n");
    CHECK(cpu_quota(folder()) == 1.5);
  }
  SECTION("in version 1 with only the container's own group mounted") {
    put("proc/self/cgroup", "5:cpuset:/docker/one\n4:cpu,cpuacct:/docker/one\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "-1\n");
    CHECK_FALSE(cpu_quota(folder()));
    put("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
    CHECK(cpu_quota(folder()) == 0.5);
  }
}

TEST_CASE("There is a tick thread for each core of the quota from 1 to 8") {
  const std::vector<std::pair<double, unsigned>> threads{
      {0.1, 1}, {1.5, 1}, {1.6, 2}, {2, 2}, {64, 8}};
  for (const auto& [cores, wanted] : threads) CHECK(default_tick_threads(cores) == wanted);
}

}  // namespace
}  // namespace pitwall

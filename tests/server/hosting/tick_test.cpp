#include <atomic>
#include <catch2/catch.hpp>
#include <cmath>
#include <future>
#include <set>
#include <thread>

#include "server/base/loop.hpp"
#include "server/base/process.hpp"
#include "server/base/worker_pool.hpp"
#include "server/hosting/match_order.hpp"
#include "server/hosting/simulation_runner.hpp"
#include "server/hosting/tick_budget.hpp"
#include "server/hosting/tick_offsets.hpp"
#include "server/hosting/tick_watch.hpp"
#include "server/hosting/work_estimator.hpp"
#include "server/match/frame_clock.hpp"
#include "tests/server/content/scratch.hpp"

namespace pitwall {
namespace {

void keep_measuring(TickBudget& budget, double share) {
  for (int round = 0; round < 200; ++round) budget.measure(share, 0.25);
}

/// Books matches until one is refused.
int fill_budget(TickBudget& budget, double price) {
  int matches = 0;
  for (; budget.has_room(price); ++matches) budget.change({}, {price});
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
  budget.change({}, {3000, 3000});
  keep_measuring(budget, 0.16);
  CHECK(budget.load() == Approx(0.16));
  CHECK(fill_budget(budget, 3000) == 4);
  budget.change({3000}, {});
  CHECK(fill_budget(budget, 3000) == 1);
}

TEST_CASE("A costly match is refused where cheap ones fit and an empty server takes any") {
  TickBudget budget(1, 0.8);
  CHECK(budget.has_room(1e9));
  budget.change({}, {3000, 3000});
  keep_measuring(budget, 0.01);
  CHECK_FALSE(budget.has_room(400'000));
  CHECK(budget.has_room(3000));
  // The one that runs has driven into a heap.
  budget.change({3000, 3000}, {3000, 400'000});
  CHECK_FALSE(budget.has_room(3000));
}

TEST_CASE("A match is priced by its own cars") {
  const Config config;
  TrackCache tracks;
  MatchOrder order{.track = "oval", .seats = 8};
  WorkEstimator estimator;
  const auto work_of_order = [&] {
    return estimator.work_per_frame(*plan_match(order, config, tracks));
  };
  const double stock = work_of_order();
  CHECK(stock > 500);
  CHECK(work_of_order() == stock);
  order.seats = 2;
  CHECK(work_of_order() < stock / 2);
}

TEST_CASE("A long countdown does not change a match's price") {
  const Config config;
  TrackCache tracks;
  const auto work_with = [&](std::uint32_t countdown_frames) {
    const MatchOrder order{.track = "urban",
                           .inline_rules = Rules{.grid = {.countdown_frames = countdown_frames}}};
    return WorkEstimator().work_per_frame(*plan_match(order, config, tracks));
  };
  CHECK(work_with(3600) == work_with(180));
}

TEST_CASE("A core takes 100 ordinary matches unless it was measured to be too slow") {
  const Config config;
  const double price = TickBudget::price(2000, 8);
  const auto capacity = [&](int running, double load) {
    TickBudget budget(1, config.max_tick_load);
    for (int i = 0; i < running; ++i) budget.change({}, {price, price});
    keep_measuring(budget, load);
    return running + fill_budget(budget, price);
  };
  CHECK(capacity(0, 0) >= 100);
  CHECK(capacity(1, 0.02) >= 100);
  CHECK(capacity(50, 0.39) >= 100);
  CHECK(capacity(40, 0.63) == 51);
}

TEST_CASE("A match is charged for its crowded start only until that is past") {
  const TickBudget::Booking booked{TickBudget::price(5600, 8)};
  const auto has_room_after = [&](std::uint32_t frames) {
    TickBudget budget(1, 0.8);
    for (int i = 0; i < 99; ++i)
      budget.change({}, booked.after(frames, TickBudget::price(2000, 8)));
    keep_measuring(budget, 0.75);
    return budget.has_room(booked.expected);
  };
  CHECK_FALSE(has_room_after(1 * frames_per_second));
  CHECK(has_room_after(3 * frames_per_second));
}

TEST_CASE("A batch that is in flight when the clock stops wakes its match") {
  TrackCache tracks;
  const Lineup lineup = lineup_of(*plan_match({.track = "oval", .seats = 1}, Config(), tracks));
  std::vector<Task> tasks;
  int wakes = 0;
  SimulationRunner runner(
      std::make_shared<MatchSimulation>(*build_race(lineup), lineup, SimulationOptions()),
      [&](double, Task work, Task then) { tasks = {std::move(work), std::move(then)}; }, 0,
      [&] { ++wakes; });
  runner.start({.end = 2});
  const bool hurried = GENERATE(false, true);
  if (hurried) runner.hurry();
  CHECK_FALSE(runner.take().has_value());
  for (const Task& task : tasks) task();
  CHECK(wakes == (hurried ? 1 : 0));
  CHECK(runner.take().value()->frame == 2);
}

TEST_CASE("The matches of a clock tick in groups that are spread over the period") {
  constexpr std::size_t group = TickOffsets::matches_per_group;
  TickOffsets offsets;
  std::set<double> times;
  for (std::size_t count = 1; count <= 8 * group; ++count) {
    times.insert(TickOffsets::offset_of(offsets.take()));
    REQUIRE(times.size() == (count + group - 1) / group);
  }
  CHECK(times == std::set{0.0, 0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875});
  offsets.release(5);
  CHECK(offsets.take() == 5);
}

TEST_CASE("A pool's thread takes the job of the lowest rank first") {
  WorkerPool pool("test", 1, {});
  std::promise<void> release;
  std::vector<int> order;
  pool.post(0, [held = release.get_future().share()] { held.wait(); });
  for (const int job : {31, 10, 32, 20}) {
    pool.post(std::floor(job / 10.0), [] {}, [&order, job] { order.push_back(job); });
  }
  release.set_value();
  pool.stop();
  CHECK(order == std::vector{10, 20, 31, 32});
}

TEST_CASE("A frame clock starts on its offset and is still on it after a stall") {
  const Instant now = Instant() + 1000 * frame_period + frame_period / 2;
  CHECK(FrameClock::last_tick(now, 0.25) == Instant() + 1000 * frame_period + frame_period / 4);
  const Instant start = FrameClock::last_tick(now, 0.75);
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
  budget.change({}, {3000, 3000});
  keep_measuring(budget, 1);
  CHECK(budget.has_room(3000));
}

TEST_CASE("A thread that hangs is named until it answers again") {
  const Log log("off");
  Metrics metrics;
  Loop loop("clock", log);
  const TickWatch watch(
      {.hang_timeout_s = 0.05}, metrics, log,
      {{WatchedThread::Role::clock, [&](Task task) { loop.post(std::move(task)); }}});
  std::promise<void> release;
  loop.post([held = release.get_future().share()] { held.wait(); });
  CHECK(comes_true([&] { return watch.hang().has_value(); }));
  CHECK(watch.hang() == "a thread (clock) has not answered for 0.05 s (hang_timeout_s)");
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

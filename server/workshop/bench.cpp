#include "server/workshop/bench.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "client/bot_driver.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/thread_pool.hpp"
#include "server/content/content.hpp"
#include "server/workshop/frame_times.hpp"
#include "server/workshop/percentile.hpp"
#include "server/workshop/scenes.hpp"
#include "server/workshop/work_tally.hpp"

namespace pitwall::cli {
namespace {

struct TimedRun {
  Simd simd;
  std::vector<double> frame_ms;
  std::vector<std::uint64_t> hashes;
  WorkTally work;
};

/// One thread's CPU time would leave out the work of the others.
clockid_t clock_for(const Workers& workers) {
  return workers.count > 1 ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID;
}

void time_scene(const NamedScene& scene, const Workers& workers, TimedRun& run) {
  Lab lab = scene.build(run.simd);
  lab.set_workers(workers);
  run.hashes.clear();
  run.work = {};
  for (std::uint32_t frame = 0; frame < scene.spec.frames; ++frame) {
    keep_least(run.frame_ms, frame, milliseconds_of([&] { lab.step(); }, clock_for(workers)));
    run.hashes.push_back(lab.hash());
    run.work.add(lab.world().counters());
  }
}

/// Plays a race between bots to its end, and gives the number of hits in it.
std::size_t time_race(const RaceSetup& setup, const Workers& workers, TimedRun& run) {
  Race race = or_fail(Race::create(setup, run.simd));
  race.set_workers(workers);
  run.work = {};
  std::size_t hits = 0;
  OfflineBots bots(setup.seed);
  for (std::size_t seat = 0; seat < race.seats(); ++seat) bots.add(static_cast<std::uint8_t>(seat));
  for (std::size_t frame = 0; !race.over(); ++frame) {
    const std::vector<Input> inputs = bots.inputs(race);
    keep_least(run.frame_ms, frame,
               milliseconds_of([&] { race.step(inputs); }, clock_for(workers)));
    run.work.add(race.world().counters());
    hits += std::ranges::count(race.events(), RaceEvent::Kind::hit, &RaceEvent::kind);
  }
  run.hashes = {race.hash()};
  return hits;
}

struct RollbackCost {
  std::vector<double> save_and_restore_ms;
  std::size_t largest_file_bytes = 0;
};

/// Saves and restores in memory, before every tenth frame.
RollbackCost time_rollback(const NamedScene& scene) {
  RollbackCost cost;
  for (Lab lab = scene.build(Simd::best); lab.frame() < scene.spec.frames; lab.step()) {
    if (lab.frame() % 10 != 0) continue;
    cost.save_and_restore_ms.push_back(
        milliseconds_of([&] { or_fail(lab.restore(lab.snapshot()), Exit::refused); }));
    cost.largest_file_bytes =
        std::max(cost.largest_file_bytes, encode_snapshot(lab.labelled_snapshot()).size());
  }
  return cost;
}

JsonObject timing_json(const TimedRun& run) {
  return JsonObject()
      .add("simd", simd_name(run.simd))
      .add("median_ms", percentile(run.frame_ms, 50))
      .add("p95_ms", percentile(run.frame_ms, 95))
      .add("p99_ms", percentile(run.frame_ms, 99))
      .add("max_ms", percentile(run.frame_ms, 100))
      .add("hash", hash_to_hex(run.hashes.back()));
}

std::vector<std::string> timing_row(const TimedRun& run) {
  std::vector<std::string> row{std::string(simd_name(run.simd))};
  for (const std::size_t percent : {50, 95, 99, 100}) {
    row.push_back(fmt::format("{:.3f} ms", percentile(run.frame_ms, percent)));
  }
  row.push_back(hash_to_hex(run.hashes.back()));
  return row;
}

const std::vector<std::string> timing_heading{"solver", "median",  "95th",
                                              "99th",   "longest", "hash"};

}  // namespace

Exit bench_race(Console& console, const std::string& track, std::uint64_t seed, std::size_t runs,
                std::size_t threads) {
  Warnings warnings;
  RaceSetup setup{.track = or_fail(load_track(track, {}, &warnings)),
                  .seed = seed,
                  .rules = or_fail(load_rules(default_rules))};
  console.warn(warnings);
  const std::array cars{"heavy", "control", "speed"};
  const std::size_t lanes = setup.track.lanes.size();
  for (std::size_t seat = 0; seat < (lanes > 0 ? lanes : 8); ++seat) {
    setup.cars.push_back(or_fail(load_car(lanes > 0 ? lane_car_name : cars[seat % cars.size()])));
  }
  ThreadPool pool(threads);
  TimedRun vector{Simd::best};
  std::size_t hits = 0;
  for (std::size_t run = 0; run < runs; ++run) hits = time_race(setup, pool.workers(), vector);

  const auto longest = std::ranges::max_element(vector.frame_ms);
  const auto longest_frame = longest - vector.frame_ms.begin();
  const double ratio = *longest / percentile(vector.frame_ms, 50);
  console.report(JsonObject()
                     .add("track", track)
                     .add("frames", vector.frame_ms.size())
                     .add("hits", hits)
                     .add("vector", timing_json(vector))
                     .add("longest_frame", longest_frame)
                     .add("longest_over_median", ratio)
                     .add("counters", vector.work.json()),
                 fmt::format("Frame time of {} bots on {}, over {} frames with {} hits\n{}\n"
                             "The longest, frame {}, takes {:.1f} times the median.\n{}",
                             setup.cars.size(), track, vector.frame_ms.size(), hits,
                             format_table({timing_heading, timing_row(vector)}), longest_frame,
                             ratio, vector.work.table()));
  return Exit::done;
}

Exit bench_scene(Console& console, const std::string& name, std::size_t runs, std::size_t threads) {
  const NamedScene scene = NamedScene::load(name, console);
  if (scene.spec.frames == 0)
    throw Failure(scene.name + ": frames: is 0, so there is nothing to time");
  ThreadPool pool(threads);
  TimedRun scalar{Simd::scalar};
  TimedRun vector{Simd::best};
  for (std::size_t run = 0; run < runs; ++run) {
    time_scene(scene, pool.workers(), scalar);
    time_scene(scene, pool.workers(), vector);
  }
  const double speedup = percentile(scalar.frame_ms, 50) / percentile(vector.frame_ms, 50);
  const RollbackCost rollback = time_rollback(scene);
  const double rollback_ms = percentile(rollback.save_and_restore_ms, 50);
  const auto parting = std::ranges::mismatch(scalar.hashes, vector.hashes).in1;
  const bool agree = parting == scalar.hashes.end();

  const std::string table = format_table({timing_heading, timing_row(scalar), timing_row(vector)});
  const std::string verdict =
      agree ? "The hashes agree on every frame."
            : fmt::format("The hashes differ from frame {}.", parting - scalar.hashes.begin() + 1);
  console.report(
      JsonObject()
          .add("scene", scene.name)
          .add("frames", scene.spec.frames)
          .add("scalar", timing_json(scalar))
          .add("vector", timing_json(vector))
          .add("vector_speedup", speedup)
          .add("hashes_agree", agree)
          .add("save_and_restore_ms", rollback_ms)
          .add("snapshot_bytes", rollback.largest_file_bytes)
          .add("counters", vector.work.json()),
      fmt::format(
          "Frame time of {}, over {} frames\n{}\n"
          "The vector solver is {:.2f} times as fast at the median. {}\n"
          "Save plus restore takes {:.3f} ms (median). The largest snapshot is {} bytes.\n{}",
          scene.name, scene.spec.frames, table, speedup, verdict, rollback_ms,
          rollback.largest_file_bytes, vector.work.table()));
  return agree ? Exit::done : Exit::refused;
}

}  // namespace pitwall::cli

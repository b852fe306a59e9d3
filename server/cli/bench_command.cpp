#include <chrono>

#include <fmt/core.h>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/cli/command.hpp"
#include "server/cli/percentile.hpp"
#include "server/cli/scenes.hpp"
#include "server/ops/thread_pool.hpp"

namespace pitwall::cli {
namespace {

struct TimedRun {
  Simd simd;
  std::vector<double> frame_ms;
  std::vector<std::uint64_t> hashes;
};

using Clock = std::chrono::steady_clock;

double milliseconds_since(Clock::time_point start) {
  return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
}

TimedRun time_scene(const NamedScene& scene, Simd simd, const Workers& workers) {
  TimedRun run{simd};
  Lab lab = scene.build(simd);
  lab.set_workers(workers);
  while (lab.frame() < scene.spec.frames) {
    const Clock::time_point start = Clock::now();
    lab.step();
    run.frame_ms.push_back(milliseconds_since(start));
    run.hashes.push_back(lab.hash());
  }
  return run;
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
    const Clock::time_point start = Clock::now();
    or_fail(lab.restore(lab.snapshot()), Exit::refused);
    cost.save_and_restore_ms.push_back(milliseconds_since(start));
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
      .add("hash", hash_text(run.hashes.back()));
}

std::vector<std::string> timing_row(const TimedRun& run) {
  std::vector<std::string> row{std::string(simd_name(run.simd))};
  for (const std::size_t percent : {50, 95, 99, 100}) {
    row.push_back(fmt::format("{:.3f} ms", percentile(run.frame_ms, percent)));
  }
  row.push_back(hash_text(run.hashes.back()));
  return row;
}

class BenchCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Time the frames of a scene, scalar and vector, and compare their hashes";
  }

  void declare(Flags& flags) override {
    flags.text("scene", "FILE", scene_, "A scene (the built-in pack: 8 cars on a track)");
    flags.number("--threads", threads_, 1, 256, "Threads that share the world's work (1)");
  }

  Exit run(Console& console) override {
    const NamedScene scene = NamedScene::load(scene_, console);
    if (scene.spec.frames == 0)
      throw Failure(scene_ + ": frames: is 0, so there is nothing to time");
    ThreadPool pool(threads_);
    const TimedRun scalar = time_scene(scene, Simd::scalar, pool.workers());
    const TimedRun vector = time_scene(scene, Simd::best, pool.workers());
    const RollbackCost rollback = time_rollback(scene);
    const double rollback_ms = percentile(rollback.save_and_restore_ms, 50);
    const auto parting = std::ranges::mismatch(scalar.hashes, vector.hashes).in1;
    const bool agree = parting == scalar.hashes.end();

    const std::string table = format_table({{"solver", "median", "95th", "99th", "longest", "hash"},
                                            timing_row(scalar),
                                            timing_row(vector)});
    const std::string verdict = agree ? "The hashes agree on every frame."
                                      : fmt::format("The hashes differ from frame {}.",
                                                    parting - scalar.hashes.begin() + 1);
    console.report(
        JsonObject()
            .add("scene", scene_)
            .add("frames", scene.spec.frames)
            .add("scalar", timing_json(scalar))
            .add("vector", timing_json(vector))
            .add("hashes_agree", agree)
            .add("save_and_restore_ms", rollback_ms)
            .add("snapshot_bytes", rollback.largest_file_bytes),
        fmt::format("Frame time of {}, over {} frames\n{}\n{}\n"
                    "Save plus restore takes {:.3f} ms (median). The largest snapshot is {} bytes.",
                    scene_, scene.spec.frames, table, verdict, rollback_ms,
                    rollback.largest_file_bytes));
    return agree ? Exit::done : Exit::refused;
  }

 private:
  std::string scene_ = "pack";
  std::size_t threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace pitwall::cli

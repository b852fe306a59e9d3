#include "server/cli/command.hpp"
#include "server/workshop/bench.hpp"

namespace pitwall::cli {
namespace {

class BenchCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Time the frames of a scene or a race, and count the solver's work
A time is the thread's CPU time, or the elapsed time with more than one thread. A scene runs on
the scalar solver and on the vector one, and the exit status is 1 if their hashes differ.

With --json, a scene gives scene, frames, scalar, vector, vector_speedup, hashes_agree,
save_and_restore_ms, snapshot_bytes and counters. A race gives track, frames, hits, vector,
longest_frame, longest_over_median and counters. Each solver has simd, median_ms, p95_ms,
p99_ms, max_ms and hash, and each counter its mean and max in one frame.

    pitwall bench --race urban)");
    flags.text("scene", "FILE", scene_, "A scene or a built-in name [pack: 8 cars for 30 s]");
    flags.text("--race", "TRACK", track_,
               "Time a whole race of 8 bots there, or one to a lane, in place of a scene");
    flags.number("--seed", seed_, 0, UINT64_MAX, "Draws that race's grid and the bots' play [1]");
    flags.number("--runs", runs_, 1, 1000, "Take each frame's least time over this many runs [3]");
    flags.number("--threads", threads_, 1, 256, "Threads that share the world's work [1]");
  }

  Exit run(Console& console) override {
    if (track_ && scene_) throw Failure("--race: times a race in place of a scene, so give one");
    if (seed_ && !track_) throw Failure("--seed: needs --race, since a scene draws nothing");
    if (track_) return bench_race(console, *track_, seed_.value_or(1), runs_, threads_);
    return bench_scene(console, scene_.value_or("pack"), runs_, threads_);
  }

 private:
  std::optional<std::string> scene_;
  std::optional<std::string> track_;
  std::optional<std::uint64_t> seed_;
  std::size_t runs_ = 3;
  std::size_t threads_ = 1;
};

}  // namespace

std::unique_ptr<Command> make_bench_command() { return std::make_unique<BenchCommand>(); }

}  // namespace pitwall::cli

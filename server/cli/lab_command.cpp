#include <fmt/core.h>

#include "pitwall/protocol/snapshot_codec.hpp"
#include "server/base/files.hpp"
#include "server/base/thread_pool.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/heading_sweep.hpp"
#include "server/workshop/trace.hpp"

namespace pitwall::cli {
namespace {

class LabCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Run a physics scene and print its trace
A scene has the physics, skills and damage of a match, with no referee or race limits. The trace
is JSON Lines, each with frame, hash, bodies, contacts and cars. --simd and --threads change no
bit. A snapshot of another world is refused, with the exit status 1.

With --sweep-headings and --json: subject, frames, headings_deg, and policies, each with
yaw_deg, first_harmonic_deg (a bias of the solver), mean_deg (a pull to one side) and
largest_deg.

    pitwall lab pack --save-at 600 --save corner.snapshot
    pitwall lab pack --restore corner.snapshot
    pitwall lab control --sweep-headings 24 --svg fairness.svg)");
    flags
        .text("scene", "FILE", scene_,
              "A scene, or the built-in pack, obstacles, ragdoll, tuned, weapons or zones. With "
              "--sweep-headings also a car, which runs flat out for 20 s")
        .required();
    rules_.declare(flags);
    flags.choice("--simd", simd_, {"scalar", "best"}, "Which build of the solver runs [best]");
    flags.number("--threads", threads_, 1, 256, "Threads that share the work [1]");
    flags.number("--save-at", save_at_, 0, UINT32_MAX, "The frame to save a snapshot at");
    flags.text("--save", "FILE", save_, "Where to save that snapshot");
    flags.text("--restore", "FILE", restore_,
               "Go on from this snapshot, under its physics version");
    flags.number("--sweep-headings", headings_, 3, 3600,
                 "Run it at this many headings, under both contact order policies, and report how "
                 "far its first car or body veers");
    flags.text("--svg", "FILE", svg_, "Also plot the sweep");
  }

  Exit run(Console& console) override {
    if (save_at_.has_value() != save_.has_value()) {
      throw Failure("--save-at and --save go together");
    }
    if (svg_ && !headings_) throw Failure("--svg needs --sweep-headings");
    if (headings_ && (save_ || restore_)) {
      throw Failure("--sweep-headings takes neither --save nor --restore");
    }
    check_output("--save", save_, "", {scene_, rules_.name()});
    check_output("--svg", svg_, ".svg", {scene_, rules_.name()});
    if (headings_) {
      sweep(console);
    } else {
      trace(console);
    }
    return Exit::done;
  }

 private:
  [[nodiscard]] Simd simd() const { return simd_ == "scalar" ? Simd::scalar : Simd::best; }

  void sweep(Console& console) const {
    NamedScene scene = NamedScene::load_scene_or_car(scene_, console);
    scene.spec.rules = rules_.load(console);
    const HeadingSweep sweep = HeadingSweep::run(scene, *headings_, simd(), threads_);
    console.report(sweep.json(), sweep.table());
    if (svg_) or_fail(write_file(*svg_, sweep.svg()));
  }

  void trace(Console& console) const {
    const std::optional<Snapshot> snapshot = read_snapshot();
    NamedScene scene = NamedScene::load(
        scene_, console, snapshot ? snapshot->physics_version : current_physics_version);
    if (const auto version = scene.spec.world.config.physics_version; !fixed_rules(version)) {
      scene.spec.rules = rules_.load(console);
    } else if (rules_.given()) {
      throw Failure(
          fmt::format("--rules: {} is of physics {}, which has its own", *restore_, version));
    }
    const std::uint32_t last = scene.spec.frames;
    ThreadPool pool(threads_);
    Lab lab = scene.build(simd());
    lab.set_workers(pool.workers());
    if (snapshot) restore(lab, *snapshot, last);
    const std::uint32_t first = lab.frame();
    if (save_at_ && (*save_at_ < first || *save_at_ > last)) {
      throw Failure(
          fmt::format("--save-at: {} is not a frame of this run, which goes from {} to {}",
                      *save_at_, first, last));
    }
    for (;; lab.step()) {
      const std::uint32_t frame = lab.frame();
      if (frame == save_at_) or_fail(write_file(*save_, encode_snapshot(lab.labelled_snapshot())));
      if (frame == first || frame == last || frame % scene.spec.every == 0) {
        console.emit(trace_line(lab, scene.spec.world.cars.size()));
      }
      if (frame == last) return;
    }
  }

  [[nodiscard]] std::optional<Snapshot> read_snapshot() const {
    if (!restore_) return std::nullopt;
    return or_fail_at(*restore_, decode_snapshot(or_fail(read_file(*restore_))));
  }

  void restore(Lab& lab, const Snapshot& snapshot, std::uint32_t last) const {
    if (const MaybeError error = lab.restore(snapshot)) {
      throw Failure(*restore_ + ": " + error->message(), Exit::refused);
    }
    if (lab.frame() > last) {
      throw Failure(fmt::format("{}: is of frame {}, but {} ends at frame {}", *restore_,
                                lab.frame(), scene_, last));
    }
  }

  std::string scene_;
  RulesFlag rules_;
  std::string simd_ = "best";
  std::size_t threads_ = 1;
  std::optional<std::uint32_t> save_at_;
  std::optional<std::string> save_;
  std::optional<std::string> restore_;
  std::optional<std::size_t> headings_;
  std::optional<std::string> svg_;
};

}  // namespace

std::unique_ptr<Command> make_lab_command() { return std::make_unique<LabCommand>(); }

}  // namespace pitwall::cli

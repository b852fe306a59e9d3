#include "tests/bench/longest_frames.hpp"

#include <set>

#include <fmt/core.h>

#include "server/content/content.hpp"
#include "server/workshop/frame_times.hpp"
#include "server/workshop/percentile.hpp"
#include "tests/bench/flat_world.hpp"

namespace pitwall::bench {
namespace {

namespace fs = std::filesystem;

/// One interruption would pass for the longest frame, so each frame's time is its least of these.
constexpr int longest_frame_runs = 5;

struct FrameCosts {
  std::vector<double> frame_ms;
  std::uint64_t most_work = 0;
};

FrameCosts time_frames(const SceneSpec& scene, std::uint32_t most_frames) {
  FrameCosts costs;
  for (int run = 0; run < longest_frame_runs; ++run) {
    Lab lab = or_throw(Lab::create(scene));
    for (std::uint32_t frame = 0; frame < std::min(scene.frames, most_frames); ++frame) {
      cli::keep_least(costs.frame_ms, frame, cli::milliseconds_of([&] { lab.step(); }));
      costs.most_work = std::max(costs.most_work, lab.world().counters().work);
    }
  }
  return costs;
}

std::set<fs::path> worst_cases() {
  std::set<fs::path> scenes;
  for (const auto& file :
       fs::recursive_directory_iterator(PITWALL_SOURCE_DIR "/tests/worst_case")) {
    if (file.path().string().ends_with(".scene.json")) scenes.insert(file.path());
  }
  if (scenes.empty()) fmt::print("tests/worst_case holds no scene\n");
  return scenes;
}

}  // namespace

void print_longest_frames(std::optional<double> jolt_pack_ms, std::uint32_t most_frames) {
  constexpr std::string_view columns = "{:<28} {:>9} {:>10} {:>9} {:>11}  {}\n";
  const auto print_row = [&](const fs::path& scene, double aim) {
    const auto [frame_ms, most_work] =
        time_frames(or_throw(load_scene(scene.string())), most_frames);
    const double longest = cli::percentile(frame_ms, 100);
    fmt::print(columns, scene.stem().stem().string(),
               fmt::format("{:.3f}", cli::percentile(frame_ms, 50)), fmt::format("{:.3f}", longest),
               most_work, jolt_pack_ms ? fmt::format("{:.3f}", longest / *jolt_pack_ms) : "-",
               fmt::format("under {}", aim));
    std::fflush(stdout);
  };
  fmt::print("longest: Pitwall's longest frame, over Jolt's median on the pack ({})\n",
             jolt_pack_ms ? fmt::format("{:.3f} ms", *jolt_pack_ms) : "which did not run");
  fmt::print(columns, "scene", "median ms", "longest ms", "most work", "over Jolt's", "aim");
  print_row(scene_folder() / "three-lanes.scene.json", 0.1);
  for (const fs::path& scene : worst_cases()) print_row(scene, 1);
  fmt::print("\n");
}

}  // namespace pitwall::bench

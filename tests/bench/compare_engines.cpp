// Runs the same scenes in Pitwall and in its peers. README.md gives the method.
#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <map>
#include <numeric>

#include <fmt/core.h>

#include "server/content/content.hpp"
#include "server/workshop/frame_times.hpp"
#include "server/workshop/percentile.hpp"
#include "tests/bench/engines.hpp"
#include "tests/bench/judge.hpp"
#include "tests/bench/longest_frames.hpp"

namespace pitwall::bench {
namespace {

constexpr std::string_view usage = R"(Usage: ./dev bench [OPTION...]
  --scene NAME         Only this scene: pack, jungle, pile-up, circuit or crowd. Or longest, for the
                       longest frames of the costliest scenes, after the pack. May be repeated.
  --pitwall            Run Pitwall. If no engine is named, all of them run.
  --jolt CHANGES       Run Jolt with these changes to its settings, as in steps=12,velocity=4,
                       or with none, as "tuned". May be repeated.
  --rapier CHANGES     The same for Rapier.
  --mujoco CHANGES     The same for MuJoCo.
  --jolt-rays CHANGES  The same for Jolt's ray-cast vehicle, which is one body with no hinges.
  --frames N           Cut each scene short.
  --give-up            End a run when it loses a car, and leave out the yaw.)";

struct Peer {
  std::string_view name;
  std::string_view program;  ///< `--PROGRAM-command` says how to start it.
  bool has_hinges = true;    ///< One without simulates less, so no aim is set against it.
};

constexpr std::array<Peer, 4> peers{
    {{"jolt", "jolt"}, {"rapier", "rapier"}, {"mujoco", "mujoco"}, {"jolt-rays", "jolt", false}}};

const Peer* find_peer(std::string_view name) {
  const auto peer = std::ranges::find(peers, name, &Peer::name);
  return peer == peers.end() ? nullptr : &*peer;
}

bool has_hinges(std::string_view engine) {
  return engine == "pitwall" || find_peer(engine)->has_hinges;
}

/// Settings for each of `peers`.
using Tuning = std::array<std::string_view, peers.size()>;

struct Trial {
  std::string_view scene;
  bool race;
  /// The cheapest found that keep the cars racing; README.md lists the others.
  Tuning settings;
  /// How many times as long as Pitwall the fastest peer should take, if there is an aim.
  std::string_view aim;
};

constexpr Tuning pack_settings{"steps=14", "steps=4,substeps=8", "steps=4,elliptic=1",
                               "rays=1,steps=2"};

constexpr std::array<Trial, 4> trials{{
    {"pack", true, pack_settings, "50 at the median"},
    {"jungle",
     true,
     {"steps=24", "steps=16,substeps=3", "steps=6,softness=6", "rays=1,steps=2"},
     "50 at the median"},
    {"pile-up", false, pack_settings, "25 at the median and 10 at the 99th"},
    {"circuit",
     true,
     {"steps=32", "steps=10,substeps=3", "steps=7,thickness_mm=4,overlap_mm=20",
      "rays=1,steps=5,roller_rays=1"},
     ""},
}};

struct Entrant {
  std::string engine;
  std::string changes;
};

struct Options {
  std::vector<std::string> scenes;
  std::vector<Entrant> entrants;
  std::uint32_t frames = UINT32_MAX;
  bool give_up = false;
  /// By program, for the peers that are installed.
  std::map<std::string_view, std::string> commands;

  [[nodiscard]] bool wants(std::string_view scene) const {
    return scenes.empty() || std::ranges::count(scenes, scene) > 0;
  }
  [[nodiscard]] bool runs_pitwall() const {
    return std::ranges::count(entrants, "pitwall", &Entrant::engine) > 0;
  }
};

void take_value(Options& options, const std::string& flag, const std::string& value) {
  const auto refuse = [&] { throw std::runtime_error(flag + ": cannot take \"" + value + "\""); };
  const auto started = std::ranges::find(
      peers, flag, [](const Peer& peer) { return fmt::format("--{}-command", peer.program); });
  if (flag == "--scene") {
    if (value != "crowd" && value != "longest" &&
        std::ranges::count(trials, value, &Trial::scene) == 0)
      refuse();
    options.scenes.push_back(value);
    if (value == "longest") options.scenes.emplace_back("pack");
  } else if (flag.starts_with("--") && find_peer(flag.substr(2)) != nullptr) {
    if (value.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_=,.") != value.npos) refuse();
    options.entrants.push_back({flag.substr(2), value == "tuned" ? "" : value});
  } else if (flag == "--frames") {
    const char* end = value.data() + value.size();
    if (std::from_chars(value.data(), end, options.frames).ptr != end || options.frames == 0) {
      refuse();
    }
  } else if (started != peers.end()) {
    options.commands[started->program] = value;
  } else {
    throw std::runtime_error(fmt::format("{}: is no option\n{}", flag, usage));
  }
}

Options read_options(const std::vector<std::string>& words) {
  Options options;
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (*word == "--give-up") {
      options.give_up = true;
    } else if (*word == "--pitwall") {
      if (!options.runs_pitwall()) options.entrants.push_back({"pitwall"});
    } else if (word + 1 == words.end()) {
      throw std::runtime_error(
          fmt::format("{}: is no option, or lacks its value\n{}", *word, usage));
    } else {
      take_value(options, word[0], word[1]);
      ++word;
    }
  }
  if (options.entrants.empty()) {
    options.entrants.push_back({"pitwall"});
    for (const Peer& peer : peers) options.entrants.push_back({std::string(peer.name)});
  }
  return options;
}

SceneSpec bench_scene(std::string_view name, const Options& options) {
  SceneSpec scene =
      or_throw(load_scene(fmt::format("{}/{}.scene.json", scene_folder().string(), name)));
  scene.frames = std::min(scene.frames, options.frames);
  return scene;
}

/// The scene's first car flat out on level ground for 10 s, at three headings that lead apart.
SceneSpec straight_runs(const SceneSpec& scene) {
  SceneSpec runs{.frames = std::min<std::uint32_t>(scene.frames, 10 * frames_per_second)};
  runs.world.ground = find_material("asphalt");
  const CarSpec& car = scene.world.cars[0].car;
  for (const int heading_deg : {0, 110, 235}) {
    const Quat heading = rotation_by({0, radians(heading_deg), 0});
    const Vec3 place = rotate(heading, {0, -or_throw(measure_car(car)).lower.y, -1});
    runs.world.cars.push_back({std::to_string(heading_deg), car, {place, heading}});
  }
  return runs;
}

using Engine = std::function<void(const FlatWorld&, const FrameSink&)>;

double largest_yaw_deg(const Engine& engine, const FlatWorld& runs) {
  double largest = 0;
  engine(runs, [&](double, std::span<const Pose> poses) {
    for (std::size_t car = 0; car < runs.cars().size(); ++car) {
      const Quat turn =
          inverse(runs.spec().cars[car].pose.rotation) * poses[runs.cars()[car].chassis].rotation;
      const Vec3 tail = rotate(turn, {0, 0, 1});
      largest = std::max(largest, std::abs(degrees(arctangent(tail.x, tail.z))));
    }
    return true;
  });
  return largest;
}

struct Times {
  std::string engine;
  double median = 0;
  double p99 = 0;
};

constexpr std::string_view row_format = "{:<9} {:>9} {:>9} {:>15} {:>13} {:>8} {:>6} {:>13}  {}\n";

Times run_entrant(const Engine& engine, const Entrant& entrant, const Trial& trial,
                  const FlatWorld& world, const FlatWorld& runs, const Options& options) {
  Judge judge(world, trial.race);
  std::vector<double> frame_ms;
  engine(world, [&](double milliseconds, std::span<const Pose> poses) {
    frame_ms.push_back(milliseconds);
    judge.watch(poses);
    return !options.give_up || judge.losses().empty();
  });
  Times times{entrant.engine, cli::percentile(frame_ms, 50), cli::percentile(frame_ms, 99)};
  const std::string gaps =
      fmt::format("{:.3f} / {:.3f}", 1e3 * cli::percentile(judge.hinge_gaps(), 50),
                  1e3 * cli::percentile(judge.hinge_gaps(), 100));
  fmt::print(row_format, entrant.engine, fmt::format("{:.3f}", times.median),
             fmt::format("{:.3f}", times.p99), has_hinges(entrant.engine) ? gaps : "no hinges",
             fmt::format("{:.2f} / {:.2f}", 1e3 * cli::percentile(judge.depths(), 50),
                         1e3 * cli::percentile(judge.depths(), 99)),
             options.give_up ? "-" : fmt::format("{:.4f}", largest_yaw_deg(engine, runs)),
             fmt::format("{:.2f}", judge.mean_speed()), judge.cars_left(), entrant.changes);
  for (const auto& [car, time_s, distance, on_road] : judge.losses()) {
    fmt::print("  car {} {} at {:.1f} s, {:.0f} m along\n", world.spec().cars[car].name,
               on_road ? "stopped racing" : "left the road", time_s, distance);
  }
  std::fflush(stdout);
  return times;
}

void print_ratios(std::vector<Times> times, std::string_view aim) {
  const auto ours = std::ranges::find(times, "pitwall", &Times::engine);
  if (ours == times.end()) return;
  const Times pitwall = std::move(*ours);
  times.erase(ours);
  const auto print_fastest = [&](bool hinges, std::string_view title) {
    std::vector<Times> rivals = times;
    std::erase_if(rivals, [&](const Times& each) { return has_hinges(each.engine) != hinges; });
    if (rivals.empty()) return false;
    const Times& by_median = *std::ranges::min_element(rivals, {}, &Times::median);
    const Times& by_p99 = *std::ranges::min_element(rivals, {}, &Times::p99);
    fmt::print("{} takes {:.1f} times as long at the median ({}), {:.1f} at the 99th ({}).\n",
               title, by_median.median / pitwall.median, by_median.engine, by_p99.p99 / pitwall.p99,
               by_p99.engine);
    return true;
  };
  if (print_fastest(true, "The fastest peer with hinges") && !aim.empty()) {
    fmt::print("The aim is at least {}.\n", aim);
  }
  print_fastest(false, "The ray-cast vehicle");
}

std::vector<Times> run_trial(const Trial& trial, const Options& options) {
  const SceneSpec scene = bench_scene(trial.scene, options);
  const FlatWorld world(scene);
  const FlatWorld runs(straight_runs(scene));
  fmt::print("{}: {} cars, {} frames\n", trial.scene, world.cars().size(), world.frames());
  fmt::print(row_format, "engine", "median ms", "99th ms", "hinge gap mm", "depth mm", "yaw deg",
             "m/s", trial.race ? "still racing" : "on the road", "settings");
  std::vector<Times> times;
  for (Entrant entrant : options.entrants) {
    Engine engine = run_pitwall;
    if (const Peer* peer = find_peer(entrant.engine)) {
      const auto command = options.commands.find(peer->program);
      if (command == options.commands.end()) continue;
      entrant.changes =
          fmt::format("{}{}{}", trial.settings[static_cast<std::size_t>(peer - peers.data())],
                      entrant.changes.empty() ? "" : ",", entrant.changes);
      engine = std::bind_front(run_peer, command->second + " " + entrant.changes);
    }
    times.push_back(run_entrant(engine, entrant, trial, world, runs, options));
  }
  print_ratios(times, trial.aim);
  fmt::print("\n");
  return times;
}

std::optional<double> jolt_median(const std::vector<Times>& times) {
  const auto jolt = std::ranges::find(times, "jolt", &Times::engine);
  return jolt == times.end() ? std::nullopt : std::optional(jolt->median);
}

/// The pack's cars, copied to even distances round its track.
SceneSpec crowd_of(const SceneSpec& pack, int copies) {
  const Route route = or_throw(Route::build(pack.track.value()));
  SceneSpec crowd = pack;
  crowd.world.cars.clear();
  const Section line = route.at(0);
  for (int copy = 0; copy < copies; ++copy) {
    for (CarPlacement car : pack.world.cars) {
      const Vec3 offset = car.pose.position - line.centre;
      const Section road = route.at(route.length() * copy / copies + dot(offset, line.forward));
      car.name += std::to_string(copy);
      car.pose = {
          road.centre + road.right * dot(offset, line.right) + road.up * dot(offset, line.up),
          rotation_to_axes(road.right, road.up, -road.forward)};
      crowd.world.cars.push_back(std::move(car));
    }
  }
  return crowd;
}

struct CrowdTimes {
  explicit CrowdTimes(const SceneSpec& scene) : world(scene) {}

  void run() {
    const bool first = frame_ms.empty();
    std::size_t frame = 0;
    run_pitwall(world, [&](double milliseconds, std::span<const Pose> poses) {
      cli::keep_least(frame_ms, frame++, milliseconds);
      if (first) judge.watch(poses);
      return true;
    });
  }
  [[nodiscard]] double mean_ms() const {
    return std::reduce(frame_ms.begin(), frame_ms.end()) / world.frames();
  }

  FlatWorld world;
  Judge judge{world, true};
  std::vector<double> frame_ms;
};

void run_crowd(const Options& options) {
  const SceneSpec pack = bench_scene("pack", options);
  fmt::print(
      "crowd: the pack once and ten times round its track, in Pitwall, {} frames\n"
      "cars  mean ms median ms still racing\n",
      pack.frames);
  CrowdTimes few(pack);
  CrowdTimes many(crowd_of(pack, 10));
  // In turns, so that both meet the same moods of a shared host.
  for (int run = 0; run < 10; ++run) {
    few.run();
    many.run();
  }
  for (const CrowdTimes* times : {&few, &many}) {
    fmt::print("{:>4} {:>8.3f} {:>9.3f} {:>12}\n", times->world.cars().size(), times->mean_ms(),
               cli::percentile(times->frame_ms, 50), times->judge.cars_left());
  }
  fmt::print("Ten times the cars cost {:.1f} times as much.\n\n", many.mean_ms() / few.mean_ms());
}

}  // namespace
}  // namespace pitwall::bench

int main(int argc, char** argv) try {
  using namespace pitwall::bench;
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (std::ranges::count(words, "--help") > 0) {
    fmt::print("{}\n", usage);
    return 0;
  }
  const Options options = read_options(words);
  for (const Trial& trial : trials) {
    if (!options.wants(trial.scene)) continue;
    const std::vector<Times> times = run_trial(trial, options);
    // Straight after Jolt's run, so that both meet the same mood of a shared host.
    if (trial.scene == "pack" && options.wants("longest") && options.runs_pitwall()) {
      print_longest_frames(jolt_median(times), options.frames);
    }
  }
  if (options.wants("crowd") && options.runs_pitwall()) run_crowd(options);
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "bench: {}\n", error.what());
  return 2;
}

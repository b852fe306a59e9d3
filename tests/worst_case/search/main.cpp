// Climbs from each family of designs to the costliest that a race allows, and writes the finds.
#include <charconv>
#include <filesystem>

#include <fmt/core.h>

#include "server/base/files.hpp"
#include "tests/worst_case/cost.hpp"
#include "tests/worst_case/search/design.hpp"

namespace pitwall::worst_case {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view usage =
    "usage: worst_case FOLDER [--seed N] [--steps N] [FAMILY | guest | FILE.scene.json]...";

struct Search {
  fs::path folder;
  std::uint64_t seed = 1;
  std::uint64_t steps = 40;
  std::vector<std::string> subjects;
};

std::string write(const fs::path& file, const std::string& json) {
  if (const MaybeError error = write_file(file, json + '\n')) {
    throw std::runtime_error(error->message());
  }
  return file;
}

/// Goes by way of the files, so that a find is exactly what was measured.
Result<SceneSpec> legal_scene(const Design& design, const fs::path& folder,
                              const std::string& name) {
  write(folder / (name + ".car.json"), car_json(design));
  write(folder / (name + ".track.json"), track_json(design));
  Result<SceneSpec> scene =
      load_scene(write(folder / (name + ".scene.json"), scene_json(design, name)));
  if (!scene) return scene;
  if (MaybeError error = check_legal(*scene)) return *error;
  return scene;
}

/// Hill climbing. `score` gives 0 for a design that is not legal, which uses up no step.
template <class Mutate, class Score>
Design climb(Design best, std::uint64_t steps, Mutate mutate, Score score) {
  double highest = score(best);
  for (std::uint64_t tries = 20 * steps; steps > 0 && tries > 0; --tries) {
    const Design next = mutate(best);
    const double height = score(next);
    if (height > 0) --steps;
    if (height < highest || height == 0) continue;
    best = next;
    highest = height;
  }
  return best;
}

void report(std::string_view name, const SceneSpec& scene) {
  const std::vector<FrameCost> costs = frame_costs(scene, 3);
  const StepCounters most = costliest(costs).counters;
  const FrameCost longest = std::ranges::max(costs, {}, &FrameCost::cpu_ms);
  fmt::print("{:<12}{:>8}{:>8.2f}{:>8}{:>9}{:>8}{:>10}{:>10}{:>9}{:>8}\n", name, most.work,
             longest.cpu_ms, longest.work(), most.searches, most.shape_tests, most.triangle_tests,
             most.manifolds, most.contact_solves, most.joint_solves);
}

void search_family(const Family& family, const Search& search) {
  const std::string name(family.name);
  Random random(search.seed);
  const Design best = climb(
      family.design, search.steps, [&](const Design& design) { return mutated(design, random); },
      [&](const Design& design) {
        const Result<SceneSpec> scene = legal_scene(design, search.folder, name);
        return scene ? static_cast<double>(costliest(frame_costs(*scene)).work()) : 0;
      });
  report(name, or_throw(legal_scene(best, search.folder, name)));
}

/// The car that adds most to a race of built-in cars.
void search_guest(const Search& search) {
  const auto score = [&](const Design& design) {
    const Result<CarSpec> car = load_car(write(search.folder / "guest.car.json", car_json(design)));
    return car ? guest_factor(*car) : 0;
  };
  Random random(search.seed);
  const auto mutate = [&](const Design& design) { return Design{mutated(design.car, random)}; };
  const Family start =
      std::ranges::max(families(), {}, [&](const Family& each) { return score(each.design); });
  fmt::print("guest: one such car among seven built-in ones makes a race {:.2f} times the work\n",
             score(climb(start.design, 4 * search.steps, mutate, score)));
}

Search read_arguments(std::span<char*> arguments) {
  if (arguments.empty()) throw std::runtime_error(std::string(usage));
  Search search{.folder = arguments[0]};
  for (std::size_t i = 1; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    if (word != "--seed" && word != "--steps") {
      search.subjects.emplace_back(word);
      continue;
    }
    const std::string_view text = ++i < arguments.size() ? arguments[i] : "";
    auto& number = word == "--seed" ? search.seed : search.steps;
    const auto read = std::from_chars(text.data(), text.data() + text.size(), number);
    if (read.ec != std::errc{} || read.ptr != text.data() + text.size()) {
      throw std::runtime_error(fmt::format("{}: \"{}\" is not a whole number", word, text));
    }
  }
  if (search.subjects.empty()) {
    for (const Family& family : families()) search.subjects.emplace_back(family.name);
    search.subjects.emplace_back("guest");
  }
  return search;
}

void run(const Search& search) {
  fs::create_directories(search.folder);
  fmt::print("{:<12}{:>8}{:>16}   the frame of most work\n", "", "most", "longest frame");
  fmt::print("{:<12}{:>8}{:>8}{:>8}{:>9}{:>8}{:>10}{:>10}{:>9}{:>8}\n", "", "work", "ms", "work",
             "searches", "shapes", "triangles", "manifolds", "contacts", "joints");
  for (const std::string& subject : search.subjects) {
    const auto family = std::ranges::find(families(), subject, &Family::name);
    if (family != families().end()) {
      search_family(*family, search);
    } else if (subject == "guest") {
      search_guest(search);
    } else if (subject.ends_with(".json")) {
      report(fs::path(subject).stem().stem().string(), or_throw(load_scene(subject)));
    } else {
      std::string names;
      for (const Family& each : families()) names.append(" ").append(each.name);
      throw std::runtime_error(fmt::format("{}\nThe families are:{}", usage, names));
    }
    std::fflush(stdout);
  }
}

}  // namespace
}  // namespace pitwall::worst_case

int main(int count, char** arguments) try {
  using namespace pitwall::worst_case;
  run(read_arguments(std::span(arguments, count).subspan(1)));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}

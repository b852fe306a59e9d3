#include "server/workshop/work_tally.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "server/base/console.hpp"

namespace pitwall::cli {
namespace {

struct NamedCounter {
  std::string_view name;
  WorkTally::Counter counter;
};

constexpr auto named_counters = std::to_array<NamedCounter>({
    {"searches", &StepCounters::searches},
    {"substeps", &StepCounters::substeps},
    {"shape_tests", &StepCounters::shape_tests},
    {"triangle_tests", &StepCounters::triangle_tests},
    {"manifolds", &StepCounters::manifolds},
    {"contact_solves", &StepCounters::contact_solves},
    {"joint_solves", &StepCounters::joint_solves},
    {"coarse_bodies", &StepCounters::coarse_bodies},
    {"halted_bodies", &StepCounters::halted_bodies},
    {"work", &StepCounters::work},
});
static_assert(named_counters.size() * sizeof(std::uint64_t) == sizeof(StepCounters),
              "a counter lacks its name");

}  // namespace

void WorkTally::add(const StepCounters& frame) {
  ++frames_;
  total_ += frame;
  for (const auto& [name, counter] : named_counters) {
    most_.*counter = std::max(most_.*counter, frame.*counter);
  }
}

double WorkTally::mean(Counter counter) const {
  return static_cast<double>(total_.*counter) / frames_;
}

JsonObject WorkTally::json() const {
  JsonObject counters;
  for (const auto& [name, counter] : named_counters) {
    counters.add(name, JsonObject().add("mean", mean(counter)).add("max", most(counter)));
  }
  return counters;
}

std::string WorkTally::table() const {
  std::vector<std::vector<std::string>> rows{{"in a frame", "mean", "most"}};
  for (const auto& [name, counter] : named_counters) {
    rows.push_back(
        {std::string(name), fmt::format("{:.1f}", mean(counter)), std::to_string(most(counter))});
  }
  return format_table(rows);
}

}  // namespace pitwall::cli

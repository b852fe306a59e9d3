// A comparison as JSON and as a table.
#include <fmt/core.h>

#include "server/base/console.hpp"
#include "server/base/text.hpp"
#include "server/workshop/comparison.hpp"

namespace pitwall::cli {
namespace {

JsonValue spread_json(const std::optional<Spread>& spread) {
  if (!spread) return {};
  return JsonObject()
      .add("count", spread->count)
      .add("least", spread->least)
      .add("mean", spread->mean)
      .add("most", spread->most)
      .add("deviation", spread->deviation)
      .add("margin", spread->margin());
}

double finish_rate(const SetUpDrives& set_up) {
  return static_cast<double>(set_up.finishes()) / static_cast<double>(set_up.drives.size());
}

JsonObject set_up_json(const SetUpDrives& set_up) {
  JsonArray mishaps;
  for (const MishapSpot& spot : MishapSpot::gather(set_up.drives)) mishaps.add(spot.json());
  JsonArray runs;
  std::uint64_t seed = 0;
  for (const TestDrive& drive : set_up.drives) {
    runs.add(JsonObject()
                 .add("seed", ++seed)
                 .add("time_s", drive.time_s)
                 .add("mishap",
                      drive.mishaps.empty() ? JsonValue() : JsonValue(drive.mishaps[0].json())));
  }
  JsonArray speeds;
  for (std::size_t i = 0; i < TestDrive::stretches; ++i) speeds.add(set_up.speed_mps(i));
  return JsonObject()
      .add("car", set_up.name)
      .add("finishes", set_up.finishes())
      .add("finish_rate", finish_rate(set_up))
      .add("time_s", spread_json(set_up.times_s()))
      .add("mishaps", mishaps)
      .add("runs", runs)
      .add("speeds_mps", speeds);
}

std::vector<std::string> set_up_row(char letter, const SetUpDrives& set_up) {
  std::vector<std::string> row{std::string(1, letter), set_up.name,
                               fmt::format("{} of {} ({:.0f}%)", set_up.finishes(),
                                           set_up.drives.size(), 100 * finish_rate(set_up))};
  const std::optional<Spread> times = set_up.times_s();
  for (const auto figure : {&Spread::least, &Spread::mean, &Spread::most, &Spread::deviation}) {
    row.push_back(times ? fmt::format("{:.3f} s", *times.*figure) : "-");
  }
  return row;
}

std::string difference_sentence(const std::optional<Spread>& difference) {
  if (!difference) return "There is no start from which both finished.";
  const std::optional<double> margin = difference->margin();
  if (!margin) {
    return fmt::format(
        "B's time less A's is {:+.3f} s, from the one start from which both finished.",
        difference->mean);
  }
  const std::string figures =
      fmt::format("{:.3f} s, give or take {:.3f}, over the {} starts from which both finished",
                  std::abs(difference->mean), *margin, difference->count);
  if (std::abs(difference->mean) <= *margin) {
    return "Neither is clearly faster: they differ by " + figures + ".";
  }
  return fmt::format("{} is faster by {}.", difference->mean < 0 ? 'B' : 'A', figures);
}

}  // namespace

std::string Comparison::heading() const {
  const std::size_t starts = set_ups[0].drives.size();
  return fmt::format("{} start{} each on {}: {} lap{} of {:.1f} m, under {}", starts,
                     starts == 1 ? "" : "s", printable(track), laps, laps == 1 ? "" : "s",
                     lap_length, printable(rules));
}

JsonObject Comparison::json() const {
  return JsonObject()
      .add("track", track)
      .add("rules", rules)
      .add("laps", laps)
      .add("lap_length", lap_length)
      .add("starts", set_ups[0].drives.size())
      .add("cars", JsonArray().add(set_up_json(set_ups[0])).add(set_up_json(set_ups[1])))
      .add("difference_s", spread_json(difference_s()));
}

std::string Comparison::table() const {
  std::vector<std::vector<std::string>> times{
      {"", "car", "finishes", "best", "mean", "worst", "deviation"}};
  std::vector<std::vector<std::string>> places{{"", "starts", "mishap", "at", "first with"}};
  char letter = 'A';
  for (const SetUpDrives& set_up : set_ups) {
    times.push_back(set_up_row(letter, set_up));
    for (const auto& [first, seeds] : MishapSpot::gather(set_up.drives)) {
      places.push_back({std::string(1, letter), std::to_string(seeds.size()),
                        std::string(first.kind), first.place(),
                        fmt::format("seed {}, on lap {}", seeds.front(), first.lap)});
    }
    ++letter;
  }
  return fmt::format("{}\n\n{}\n\n{}\n\n{}", heading(), format_table(times),
                     difference_sentence(difference_s()),
                     places.size() == 1 ? "Neither leaves the course."
                                        : "Where they leave the course:\n" + format_table(places));
}

}  // namespace pitwall::cli

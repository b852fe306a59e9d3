// A balance as JSON, as tables and as a plot.
#include <fmt/core.h>

#include "server/base/console.hpp"
#include "server/base/text.hpp"
#include "server/workshop/balance.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {
namespace {

struct RecordGroup {
  const char* key;
  const char* member;  ///< What JSON calls a record's name.
  const char* title;
  const std::vector<Record>& records;
};

std::array<RecordGroup, 4> groups_of(const Balance& balance) {
  return {{{"slots", "slot", "slot", balance.slots},
           {"cars", "car", "car", balance.cars},
           {"drivers", "driver", "driver", balance.drivers},
           {"skills", "skill", "without", balance.skills}}};
}

JsonObject record_json(JsonObject object, const Record& record) {
  const auto [least, most] = record.win_interval();
  const Spread lost = record.places_lost();
  const std::optional<Spread> times = Spread::of(record.times_s);
  return object.add("starts", record.places.size())
      .add("finishes", record.times_s.size())
      .add("respawns", record.respawns)
      .add("wins", record.wins)
      .add("win_share", record.win_share())
      .add("win_share_least", least)
      .add("win_share_most", most)
      .add("even_share", record.even_share())
      .add("places_lost", lost.mean)
      .add("places_lost_margin", lost.margin())
      .add("mean_time_s", times ? JsonValue(times->mean) : JsonValue());
}

std::vector<std::string> record_row(const Record& record) {
  const auto [least, most] = record.win_interval();
  const Spread lost = record.places_lost();
  const std::optional<Spread> times = Spread::of(record.times_s);
  const std::optional<double> margin = lost.margin();
  return {printable(record.name),
          fmt::format("{:.1f}%", 100 * record.win_share()),
          fmt::format("{:.1f} to {:.1f}%", 100 * least, 100 * most),
          fmt::format("{:.1f}%", 100 * record.even_share()),
          fmt::format("{:+.2f}{}", lost.mean, margin ? fmt::format(" +/- {:.2f}", *margin) : ""),
          times ? fmt::format("{:.2f} s", times->mean) : "-",
          fmt::format("{} of {}", record.times_s.size(), record.places.size()),
          std::to_string(record.respawns)};
}

/// In pixels.
constexpr double bars_left = 190;
constexpr double bars_width = 480;
constexpr double bar_pitch = 20;

/// `top` moves on to below it.
std::string bar_panel(const RecordGroup& group, double& top) {
  double greatest = 0;
  for (const Record& record : group.records) {
    greatest = std::max({greatest, record.win_interval().most, record.even_share()});
  }
  const double limit = round_axis_limit(greatest * 0.9999);
  const auto x = [&](double share) { return bars_left + bars_width * share / limit; };
  const double height = bar_pitch * static_cast<double>(group.records.size());
  std::string svg =
      svg_label(20, top, "start",
                fmt::format("Wins by {}", group.member) +
                    (group.key == std::string_view("skills") ? ", of a car that lacks it" : ""));
  top += 8;
  for (int tick = 0; tick <= 5; ++tick) {
    const double share = limit * tick / 5;
    svg += fmt::format("<path d='M{:.1f} {}v{}' stroke='#ddd'/>\n", x(share), top, height);
    svg += svg_label(x(share), top + height + 16, "middle", fmt::format("{:.4g}%", 100 * share));
  }
  for (const Record& record : group.records) {
    const auto [least, most] = record.win_interval();
    svg += svg_label(bars_left - 8, top + 14, "end", record.name);
    svg += fmt::format(
        "<rect x='{}' y='{}' width='{:.1f}' height='14' fill='#8fbfe0'/>\n"
        "<path d='M{:.1f} {}H{:.1f}' stroke='#222' stroke-width='2'/>\n"
        "<path d='M{:.1f} {}v{}' stroke='#c55a00' stroke-width='2'/>\n",
        bars_left, top + 3, x(record.win_share()) - bars_left, x(least), top + 10, x(most),
        x(record.even_share()), top, bar_pitch);
    svg += svg_label(740, top + 14, "end", fmt::format("{:.1f}%", 100 * record.win_share()));
    top += bar_pitch;
  }
  top += 48;
  return svg;
}

}  // namespace

std::string Balance::heading() const {
  return fmt::format("{} under {}: {} race{} of {} car{} over {} lap{}, from seed {}", track, rules,
                     races, races == 1 ? "" : "s", seats, seats == 1 ? "" : "s", laps,
                     laps == 1 ? "" : "s", first_seed);
}

JsonObject Balance::json() const {
  JsonObject object;
  object.add("track", track)
      .add("rules", rules)
      .add("laps", laps)
      .add("seats", seats)
      .add("races", races)
      .add("seed", first_seed);
  for (const RecordGroup& group : groups_of(*this)) {
    JsonArray rows;
    for (std::size_t i = 0; i < group.records.size(); ++i) {
      const Record& record = group.records[i];
      const JsonValue name = &group.records == &slots ? JsonValue(i) : JsonValue(record.name);
      rows.add(record_json(JsonObject().add(group.member, name), record));
    }
    object.add(group.key, rows);
  }
  return object;
}

std::string Balance::table() const {
  std::string text = printable(heading());
  for (const RecordGroup& group : groups_of(*this)) {
    if (group.records.empty()) continue;
    std::vector<std::vector<std::string>> rows{{group.title, "wins", "95% interval", "even",
                                                "places lost", "mean time", "finishes",
                                                "respawns"}};
    std::ranges::transform(group.records, std::back_inserter(rows), record_row);
    text += "\n\n" + format_table(rows);
  }
  return text;
}

std::string Balance::svg() const {
  std::string body =
      svg_label(20, 24, "start", heading()) +
      svg_label(20, 44, "start",
                "A black line is the 95% interval. An orange mark is an even share.", "#555");
  double top = 78;
  for (const RecordGroup& group : groups_of(*this)) {
    if (!group.records.empty()) body += bar_panel(group, top);
  }
  return svg_page(top - 16, body);
}

}  // namespace pitwall::cli

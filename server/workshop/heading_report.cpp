// A heading sweep as JSON, as a table and as a plot.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "server/workshop/heading_sweep.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {
namespace {

std::string svg_series(const YawSeries& series, std::size_t policy, const PlotPanel& panel) {
  const std::string_view colour = policy == 0 ? "#c55a00" : "#0067a5";
  std::string points;
  std::string dots;
  for (std::size_t i = 0; i < series.yaw_deg.size(); ++i) {
    points += panel.point(series.heading_deg(i), series.yaw_deg[i]);
    dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5' fill='{}'/>\n",
                        panel.x(series.heading_deg(i)), panel.y(series.yaw_deg[i]), colour);
  }
  const std::string legend =
      fmt::format("policy {}: first harmonic {:.3g}, mean {:.3g}, largest {:.3g}", policy,
                  series.first_harmonic_deg(), series.mean_deg(), series.largest_deg());
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-dasharray='{}'/>\n",
                     points, colour, policy == 0 ? "5 3" : "none") +
         dots + svg_label(PlotPanel::left, policy == 0 ? 24 : 42, "start", legend, colour);
}

}  // namespace

JsonObject HeadingSweep::json() const {
  JsonArray headings;
  for (std::size_t i = 0; i < by_policy[0].yaw_deg.size(); ++i) {
    headings.add(by_policy[0].heading_deg(i));
  }
  JsonArray policies;
  for (std::size_t policy = 0; policy < by_policy.size(); ++policy) {
    const YawSeries& series = by_policy[policy];
    JsonArray yaws;
    for (const double yaw : series.yaw_deg) yaws.add(yaw);
    policies.add(JsonObject()
                     .add("policy", policy)
                     .add("yaw_deg", yaws)
                     .add("first_harmonic_deg", series.first_harmonic_deg())
                     .add("mean_deg", series.mean_deg())
                     .add("largest_deg", series.largest_deg()));
  }
  return JsonObject()
      .add("subject", subject)
      .add("frames", frames)
      .add("headings_deg", headings)
      .add("policies", policies);
}

std::string HeadingSweep::table() const {
  std::vector<std::vector<std::string>> rows{{"heading", "    policy 0", "    policy 1"}};
  const auto add_row = [&](const std::string& label, auto figure) {
    rows.push_back({label, fmt::format("{:12.4g}", std::invoke(figure, by_policy[0])),
                    fmt::format("{:12.4g}", std::invoke(figure, by_policy[1]))});
  };
  for (std::size_t i = 0; i < by_policy[0].yaw_deg.size(); ++i) {
    add_row(fmt::format("{:.5g}", by_policy[0].heading_deg(i)),
            [i](const YawSeries& series) { return series.yaw_deg[i]; });
  }
  add_row("first harmonic", &YawSeries::first_harmonic_deg);
  add_row("mean", &YawSeries::mean_deg);
  add_row("largest", &YawSeries::largest_deg);
  return fmt::format("Yaw of \"{}\" after {} frames, in degrees to the left\n{}", subject, frames,
                     format_table(rows));
}

std::string HeadingSweep::svg() const {
  const double limit_deg =
      round_axis_limit(std::max(by_policy[0].largest_deg(), by_policy[1].largest_deg()));
  const PlotPanel panel{80, 300, {0, 360, 45}, {-limit_deg, limit_deg, limit_deg / 2}};
  return svg_page(420,
                  panel.frame(fmt::format("Yaw after {} frames (deg) by heading (deg)", frames)) +
                      svg_series(by_policy[0], 0, panel) + svg_series(by_policy[1], 1, panel));
}

}  // namespace pitwall::cli

// A heading sweep as JSON, as a table and as a plot.
#include <algorithm>
#include <functional>

#include <fmt/core.h>

#include "server/workshop/heading_sweep.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {
namespace {

// The plot's frame, in pixels.
constexpr double plot_left = 90;
constexpr double plot_width = 640;
constexpr double plot_middle = 220;
constexpr double plot_half_height = 140;

double plot_x(double heading_deg) { return plot_left + plot_width * heading_deg / 360; }

std::string svg_axes(double limit_deg) {
  const double bottom = plot_middle + plot_half_height;
  std::string svg;
  for (const double share : {-1.0, -0.5, 0.0, 0.5, 1.0}) {
    const double y = plot_middle - plot_half_height * share;
    svg += fmt::format("<path d='M{} {}h{}' stroke='{}'/>\n", plot_left, y, plot_width,
                       share == 0 ? "#888" : "#ddd");
    svg += svg_label(plot_left - 8, y + 4, "end", fmt::format("{:.3g}", share * limit_deg));
  }
  for (int heading = 0; heading <= 360; heading += 45) {
    svg += fmt::format("<path d='M{} {}v{}' stroke='#ddd'/>\n", plot_x(heading), bottom,
                       -2 * plot_half_height);
    svg += svg_label(plot_x(heading), bottom + 18, "middle", std::to_string(heading));
  }
  return svg + svg_label(plot_x(180), bottom + 40, "middle", "heading (deg)");
}

std::string svg_series(const YawSeries& series, std::size_t policy, double limit_deg) {
  const std::string_view colour = policy == 0 ? "#c55a00" : "#0067a5";
  std::string points;
  std::string dots;
  for (std::size_t i = 0; i < series.yaw_deg.size(); ++i) {
    const double x = plot_x(series.heading_deg(i));
    const double y = plot_middle - plot_half_height * series.yaw_deg[i] / limit_deg;
    points += fmt::format("{:.1f},{:.1f} ", x, y);
    dots += fmt::format("<circle cx='{:.1f}' cy='{:.1f}' r='2.5' fill='{}'/>\n", x, y, colour);
  }
  const std::string legend =
      fmt::format("policy {}: first harmonic {:.3g}, mean {:.3g}, largest {:.3g}", policy,
                  series.first_harmonic_deg(), series.mean_deg(), series.largest_deg());
  return fmt::format("<polyline points='{}' fill='none' stroke='{}' stroke-dasharray='{}'/>\n",
                     points, colour, policy == 0 ? "5 3" : "none") +
         dots + svg_label(plot_left, policy == 0 ? 46 : 64, "start", legend, colour);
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
  return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 420' width='760' height='420' "
         "font-family='sans-serif' font-size='13'>\n<rect width='760' height='420' "
         "fill='white'/>\n" +
         svg_label(plot_left, 24, "start", fmt::format("Yaw after {} frames (deg)", frames)) +
         svg_axes(limit_deg) + svg_series(by_policy[0], 0, limit_deg) +
         svg_series(by_policy[1], 1, limit_deg) + "</svg>\n";
}

}  // namespace pitwall::cli

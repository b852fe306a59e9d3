// A comparison as a plot.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "server/workshop/comparison.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {
namespace {

constexpr std::array<std::string_view, 2> set_up_colours{"#0067a5", "#c55a00"};

/// From `least` to `most`, with a tick at each multiple of `step`.
struct PlotAxis {
  /// Widened to whole steps, of which there are at most about `ticks`.
  static PlotAxis around(double least, double most, double ticks) {
    const double step = round_axis_limit(std::max(most - least, 1e-3) / ticks);
    const double first = std::floor(least / step);
    return {first * step, std::max(std::ceil(most / step), first + 1) * step, step};
  }

  [[nodiscard]] double share(double value) const { return (value - least) / (most - least); }
  [[nodiscard]] std::vector<double> ticks() const {
    std::vector<double> values;
    for (int i = 0; step > 0 && share(least + i * step) < 1.0001; ++i) {
      values.push_back(least + i * step);
    }
    return values;
  }

  double least, most, step;
};

/// Its place is in pixels.
struct PlotPanel {
  static constexpr double left = 60;
  static constexpr double width = 670;

  [[nodiscard]] double x(double value) const { return left + width * across.share(value); }
  [[nodiscard]] double y(double value) const { return top + height * (1 - up.share(value)); }
  [[nodiscard]] std::string point(double along, double value) const {
    return fmt::format("{:.1f},{:.1f} ", x(along), y(value));
  }

  [[nodiscard]] std::string frame(std::string_view title) const {
    std::string svg = svg_label(left, top - 10, "start", title);
    for (const double tick : across.ticks()) {
      svg += fmt::format("<path d='M{:.1f} {}v{}' stroke='#ddd'/>\n", x(tick), top, height);
      svg += svg_label(x(tick), top + height + 18, "middle", fmt::format("{:.7g}", tick));
    }
    for (const double tick : up.ticks()) {
      svg += fmt::format("<path d='M{} {:.1f}h{}' stroke='#ddd'/>\n", left, y(tick), width);
      svg += svg_label(left - 8, y(tick) + 4, "end", fmt::format("{:.7g}", tick));
    }
    return svg;
  }

  double top, height;
  PlotAxis across, up;
};

/// B's is dashed, so that A's shows where they agree.
std::string set_up_line(std::size_t index, const std::string& points) {
  return fmt::format(
      "<polyline points='{}' fill='none' stroke='{}' stroke-width='2' stroke-dasharray='{}'/>\n",
      points, set_up_colours[index], index == 0 ? "none" : "6 3");
}

PlotAxis distance_axis(const Comparison& comparison) {
  const double distance = comparison.lap_length * comparison.laps;
  return {0, distance, round_axis_limit(distance / 12)};
}

std::string speed_panel(const Comparison& comparison) {
  double fastest = 1;
  for (const SetUpTrials& set_up : comparison.set_ups) {
    for (std::size_t i = 0; i < Trial::stretches; ++i) {
      fastest = std::max(fastest, set_up.speed_mps(i).value_or(0));
    }
  }
  const PlotPanel panel{110, 200, distance_axis(comparison), PlotAxis::around(0, fastest, 8)};
  std::string svg = panel.frame("Mean speed (m/s) by distance (m)");
  for (std::size_t index = 0; index < 2; ++index) {
    std::string points;
    for (std::size_t i = 0; i < Trial::stretches; ++i) {
      if (const std::optional<double> speed = comparison.set_ups[index].speed_mps(i)) {
        points +=
            panel.point(panel.across.most * static_cast<double>(i) / Trial::stretches, *speed);
      }
    }
    svg += set_up_line(index, points);
  }
  return svg;
}

std::string survival_panel(const Comparison& comparison) {
  const PlotPanel panel{370, 120, distance_axis(comparison), {0, 100, 25}};
  std::string svg = panel.frame("Starts still on the course (%) by distance (m)");
  for (std::size_t index = 0; index < 2; ++index) {
    std::vector<const Trial*> ended;
    const std::vector<Trial>& trials = comparison.set_ups[index].trials;
    for (const Trial& trial : trials) {
      if (trial.mishap) ended.push_back(&trial);
    }
    std::ranges::stable_sort(ended, {}, &Trial::progress);
    double percent = 100;
    std::string points = panel.point(0, percent);
    for (const Trial* trial : ended) {
      const double distance = trial->progress * panel.across.most;
      points += panel.point(distance, percent);
      percent -= 100.0 / static_cast<double>(trials.size());
      points += panel.point(distance, percent);
      svg += fmt::format(
          "<circle class='mishap' cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'><title>{} after "
          "route[{}], seed {}</title></circle>\n",
          panel.x(distance), panel.y(percent), set_up_colours[index], trial->mishap->kind,
          trial->mishap->point, trial - trials.data() + 1);
    }
    svg += set_up_line(index, points + panel.point(panel.across.most, percent));
  }
  return svg;
}

std::string times_panel(const Comparison& comparison) {
  std::vector<double> ends;
  for (const SetUpTrials& set_up : comparison.set_ups) {
    if (const auto times = set_up.times_s()) ends.insert(ends.end(), {times->least, times->most});
  }
  const std::optional<Spread> range = Spread::of(ends);
  if (!range) return svg_label(PlotPanel::left, 540, "start", "Neither car finished.");
  const PlotPanel panel{550, 60, PlotAxis::around(range->least, range->most, 8), {0, 1, 0}};
  std::string svg = panel.frame("The time of each finish (s)");
  for (std::size_t index = 0; index < 2; ++index) {
    const double y = panel.y(index == 0 ? 0.7 : 0.3);
    svg += svg_label(PlotPanel::left - 12, y + 4, "end", index == 0 ? "A" : "B",
                     set_up_colours[index]);
    for (const Trial& trial : comparison.set_ups[index].trials) {
      if (!trial.time_s) continue;
      svg +=
          fmt::format("<circle class='time' cx='{:.1f}' cy='{}' r='4' fill='{}' opacity='0.5'/>\n",
                      panel.x(*trial.time_s), y, set_up_colours[index]);
    }
  }
  return svg;
}

}  // namespace

std::string Comparison::svg() const {
  std::string legend = svg_label(PlotPanel::left, 24, "start", heading());
  for (std::size_t index = 0; index < 2; ++index) {
    const SetUpTrials& set_up = set_ups[index];
    const std::optional<Spread> times = set_up.times_s();
    legend += svg_label(PlotPanel::left, index == 0 ? 48 : 66, "start",
                        fmt::format("{}, {}: {} of {} finishes{}", index == 0 ? "A" : "B (dashed)",
                                    set_up.name, set_up.finishes(), set_up.trials.size(),
                                    times ? fmt::format(", mean {:.3f} s", times->mean) : ""),
                        set_up_colours[index]);
  }
  return "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 650' width='760' height='650' "
         "font-family='sans-serif' font-size='13'>\n<rect width='760' height='650' "
         "fill='white'/>\n" +
         legend + speed_panel(*this) + survival_panel(*this) + times_panel(*this) + "</svg>\n";
}

}  // namespace pitwall::cli

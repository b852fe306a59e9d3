// A comparison as a plot.
#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "server/workshop/comparison.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {
namespace {

constexpr std::array<std::string_view, 2> set_up_colours{"#0067a5", "#c55a00"};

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
  for (const SetUpDrives& set_up : comparison.set_ups) {
    for (std::size_t i = 0; i < TestDrive::stretches; ++i) {
      fastest = std::max(fastest, set_up.speed_mps(i).value_or(0));
    }
  }
  const PlotPanel panel{110, 200, distance_axis(comparison), PlotAxis::around(0, fastest, 8)};
  std::string svg = panel.frame("Mean speed (m/s) by distance (m)");
  for (std::size_t index = 0; index < 2; ++index) {
    std::string points;
    for (std::size_t i = 0; i < TestDrive::stretches; ++i) {
      if (const std::optional<double> speed = comparison.set_ups[index].speed_mps(i)) {
        points +=
            panel.point(panel.across.most * static_cast<double>(i) / TestDrive::stretches, *speed);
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
    std::vector<const TestDrive*> ended;
    const std::vector<TestDrive>& drives = comparison.set_ups[index].drives;
    for (const TestDrive& drive : drives) {
      if (!drive.mishaps.empty()) ended.push_back(&drive);
    }
    std::ranges::stable_sort(ended, {},
                             [](const TestDrive* drive) { return drive->mishaps[0].progress; });
    double percent = 100;
    std::string points = panel.point(0, percent);
    for (const TestDrive* drive : ended) {
      const Mishap& mishap = drive->mishaps[0];
      const double distance = mishap.progress * panel.across.most;
      points += panel.point(distance, percent);
      percent -= 100.0 / static_cast<double>(drives.size());
      points += panel.point(distance, percent);
      svg += fmt::format(
          "<circle class='mishap' cx='{:.1f}' cy='{:.1f}' r='3' fill='{}'><title>{} at {}, "
          "seed {}</title></circle>\n",
          panel.x(distance), panel.y(percent), set_up_colours[index], mishap.kind, mishap.place(),
          drive - drives.data() + 1);
    }
    svg += set_up_line(index, points + panel.point(panel.across.most, percent));
  }
  return svg;
}

std::string times_panel(const Comparison& comparison) {
  std::vector<double> ends;
  for (const SetUpDrives& set_up : comparison.set_ups) {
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
    for (const TestDrive& drive : comparison.set_ups[index].drives) {
      if (!drive.time_s) continue;
      svg +=
          fmt::format("<circle class='time' cx='{:.1f}' cy='{}' r='4' fill='{}' opacity='0.5'/>\n",
                      panel.x(*drive.time_s), y, set_up_colours[index]);
    }
  }
  return svg;
}

}  // namespace

std::string Comparison::svg() const {
  std::string legend = svg_label(PlotPanel::left, 24, "start", heading());
  for (std::size_t index = 0; index < 2; ++index) {
    const SetUpDrives& set_up = set_ups[index];
    const std::optional<Spread> times = set_up.times_s();
    legend += svg_label(PlotPanel::left, index == 0 ? 48 : 66, "start",
                        fmt::format("{}, {}: {} of {} finishes{}", index == 0 ? "A" : "B (dashed)",
                                    set_up.name, set_up.finishes(), set_up.drives.size(),
                                    times ? fmt::format(", mean {:.3f} s", times->mean) : ""),
                        set_up_colours[index]);
  }
  return svg_page(650, legend + speed_panel(*this) + survival_panel(*this) + times_panel(*this));
}

}  // namespace pitwall::cli

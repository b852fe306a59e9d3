#include "server/workshop/plan_canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include <fmt/core.h>

#include "server/workshop/relief.hpp"
#include "server/workshop/svg.hpp"

namespace pitwall::cli {

std::string PlanCanvas::path_of(const Outline& points) {
  std::string steps;
  for (const Vec3 p : points) {
    steps += fmt::format("{}{:.3f} {:.3f}", steps.empty() ? 'M' : 'L', p.x, p.z);
  }
  return steps;
}

Outline PlanCanvas::edge_of(std::span<const Section> run, double side) {
  Outline edge;
  for (const Section& section : run) edge.push_back(section.across(side));
  return edge;
}

std::string PlanCanvas::path_of_road(std::span<const Section> run) {
  Outline outline = edge_of(run, -1);
  const Outline right = edge_of(run, 1);
  outline.insert(outline.end(), right.rbegin(), right.rend());
  return path_of(outline) + 'Z';
}

void PlanCanvas::line(const Outline& points, std::string_view style) {
  elements += fmt::format("<path class=\"{}\" d=\"{}\"/>\n", style, path_of(points));
}

void PlanCanvas::dot_at(Vec3 at, double radius, std::string_view style) {
  elements += fmt::format("<circle class=\"{}\" cx=\"{:.3f}\" cy=\"{:.3f}\" r=\"{:.3f}\"/>\n",
                          style, at.x, at.z, radius);
}

// Renderers round a font's size, so text is laid out large and scaled down.
void PlanCanvas::label(Vec3 at, std::string_view text, std::string_view style) {
  labels_.push_back(box_of(at, text));
  elements += fmt::format(
      "<text class=\"{}\" transform=\"translate({:.3f} {:.3f}) scale({:.5f})\" y=\"4\">{}</text>\n",
      style, at.x, at.z, em / 12, xml_text(text));
}

PlanCanvas::LabelBox PlanCanvas::box_of(Vec3 at, std::string_view text) const {
  return {at, Vec3{0.32 * static_cast<double>(text.size()), 0, 0.55} * em};
}

bool PlanCanvas::has_room(Vec3 at, std::string_view text, const Route& route) const {
  const LabelBox box = box_of(at, text);
  // From the label's edge to that of a box round `point`.
  const auto distance_to = [&](Vec3 point, Vec3 half) {
    const Vec3 reach = box.half + half;
    return std::hypot(std::max(std::abs(point.x - at.x) - reach.x, 0.0),
                      std::max(std::abs(point.z - at.z) - reach.z, 0.0));
  };
  const auto crowds = [&](const LabelBox& other) {
    return distance_to(other.middle, other.half) < em / 2;
  };
  if (std::ranges::any_of(labels_, crowds)) return false;
  for (std::size_t way = 0; way < route.ways(); ++way) {
    const std::span<const Section> sections = route.way(way).sections();
    for (std::size_t i = 0; i + 1 < sections.size(); ++i) {
      const Vec3 from = sections[i].centre;
      const Vec3 step = across(sections[i + 1].centre - from, {0, 1, 0});
      const double share = std::clamp(dot(at - from, step) / (dot(step, step) + 1e-12), 0.0, 1.0);
      if (distance_to(from + step * share, {}) < sections[i].width / 2) return false;
    }
  }
  return true;
}

void PlanCanvas::height_line(const Outline& points, std::size_t band, double width) {
  // Each is lighter than the last, so the order survives a grey print.
  constexpr std::array<std::string_view, HeightBand::count> colours{
      "#30206e", "#33388a", "#2c529c", "#236ca3", "#1a859f", "#1a9c92",
      "#35b07c", "#62c062", "#96cc48", "#c8d335", "#f0d732", "#ffe95c"};
  elements += fmt::format(
      "<path class=\"height\" stroke=\"{}\" style=\"stroke-width: {:.4f}px\" d=\"{}\"/>\n",
      colours[band], width, path_of(points));
}

void PlanCanvas::draw_heights(std::span<const Section> run) {
  if (is_level()) return;
  for (const auto& [band, sections] : cut_by_height(run, lowest, highest)) {
    height_line(edge_of(sections, 0), band, std::min(0.45 * sections[0].width, em));
  }
}

void PlanCanvas::draw_profile(const Route& route, Vec3 corner, Vec3 size) {
  const auto place = [&](double distance, double height) {
    return corner + Vec3{size.x * distance / route.length(), 0,
                         size.z * (highest - height) / (highest - lowest)};
  };
  for (const double height : {lowest, (lowest + highest) / 2, highest}) {
    line({place(0, height), place(route.length(), height)}, "checkpoint");
    const double shown = std::abs(height) < 0.0005 ? 0 : height;  // Never "-0.000".
    label(place(0, height) - Vec3{2.5 * em, 0, 0}, fmt::format("{:.3f} m", shown), "point");
  }
  const double step = round_axis_limit(route.length() / 8);
  for (int tick = 0; tick * step <= route.length(); ++tick) {
    const Vec3 foot = place(tick * step, lowest);
    line({foot, place(tick * step, highest)}, "checkpoint");
    label(foot + Vec3{0, 0, 1.2 * em}, fmt::format("{:g} m", tick * step), "point");
  }
  for (std::size_t index = 0; index < route.ways(); ++index) {
    const Route& way = route.way(index);
    for (const auto& [band, sections] : cut_by_height(way.sections(), lowest, highest)) {
      Outline points;
      for (const Section& cut : sections) {
        points.push_back(
            place(index == 0 ? cut.distance : way.to_main(cut.distance), cut.centre.y));
      }
      height_line(points, band, em / (index == 0 ? 3 : 6));
    }
  }
}

}  // namespace pitwall::cli

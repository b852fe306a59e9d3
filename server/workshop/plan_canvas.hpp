#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/workshop/shape_faces.hpp"
#include "sim/race/route.hpp"

namespace pitwall::cli {

/// SVG elements, seen from above: a point's X is across the page and its Z down it.
class PlanCanvas {
 protected:
  /// The place that a label takes.
  struct LabelBox {
    Vec3 middle;
    Vec3 half;
  };

  static std::string path_of(const Outline& points);
  /// `side` is as for `Section::across`.
  static Outline edge_of(std::span<const Section> run, double side);
  /// The closed path round the road's surface.
  static std::string path_of_road(std::span<const Section> run);

  void line(const Outline& points, std::string_view style);
  void dot_at(Vec3 at, double radius, std::string_view style);
  void label(Vec3 at, std::string_view text, std::string_view style);
  [[nodiscard]] LabelBox box_of(Vec3 at, std::string_view text) const;
  /// Whether a label there would lie clear of every road, and of the labels so far.
  [[nodiscard]] bool has_room(Vec3 at, std::string_view text, const Route& route) const;

  /// Colours the middle of the road by its height, if the track is not level.
  void draw_heights(std::span<const Section> run);
  /// Height against distance, in those colours, in a box whose top left corner is at `corner`.
  void draw_profile(const Route& route, Vec3 corner, Vec3 size);
  [[nodiscard]] bool is_level() const { return highest - lowest < 0.005; }

  double em = 0;          ///< The height of text, in metres.
  double lowest = 1e300;  ///< Of the middle of the road.
  double highest = -1e300;
  std::string elements;

 private:
  void height_line(const Outline& points, std::size_t band, double width);

  std::vector<LabelBox> labels_;
};

}  // namespace pitwall::cli

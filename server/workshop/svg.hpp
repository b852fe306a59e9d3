#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the drawings and the plots share.
namespace pitwall::cli {

/// A user's text, fit to stand between tags.
std::string xml_text(std::string_view text);

/// The least of 1, 2 and 5 times a power of ten that is no less than `value`.
double round_axis_limit(double value);

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view colour = "#222");

/// A white page that is 760 pixels wide.
std::string svg_page(double height, std::string_view body);

/// From `least` to `most`, with a tick at each multiple of `step`.
struct PlotAxis {
  /// Widened to whole steps, of which there are at most about `ticks`.
  static PlotAxis around(double least, double most, double ticks);

  [[nodiscard]] double share(double value) const { return (value - least) / (most - least); }
  [[nodiscard]] std::vector<double> ticks() const;

  double least, most, step;
};

/// Its place is in pixels.
struct PlotPanel {
  static constexpr double left = 70;
  static constexpr double width = 660;

  [[nodiscard]] double x(double value) const { return left + width * across.share(value); }
  [[nodiscard]] double y(double value) const { return top + height * (1 - up.share(value)); }
  /// For a polyline.
  [[nodiscard]] std::string point(double along, double value) const;
  /// The grid and its labels.
  [[nodiscard]] std::string frame(std::string_view title) const;

  double top, height;
  PlotAxis across, up;
};

}  // namespace pitwall::cli

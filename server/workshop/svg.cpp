#include "server/workshop/svg.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include "server/base/text.hpp"

namespace pitwall::cli {

std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

double round_axis_limit(double value) {
  for (double decade = 1e-9;; decade *= 10) {
    for (const double step : {1, 2, 5}) {
      if (!(step * decade < value)) return step * decade;
    }
  }
}

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view colour) {
  return fmt::format("<text x='{:.1f}' y='{:.1f}' text-anchor='{}' fill='{}'>{}</text>\n", x, y,
                     anchor, colour, xml_text(text));
}

std::string svg_page(double height, std::string_view body) {
  return fmt::format(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 760 {0}' width='760' height='{0}' "
      "font-family='sans-serif' font-size='13'>\n<rect width='760' height='{0}' fill='white'/>\n"
      "{1}</svg>\n",
      height, body);
}

PlotAxis PlotAxis::around(double least, double most, double ticks) {
  const double step = round_axis_limit(std::max(most - least, 1e-3) / ticks);
  const double first = std::floor(least / step);
  return {first * step, std::max(std::ceil(most / step), first + 1) * step, step};
}

std::vector<double> PlotAxis::ticks() const {
  std::vector<double> values;
  for (int i = 0; step > 0 && share(least + i * step) < 1.0001; ++i) {
    values.push_back(least + i * step);
  }
  return values;
}

std::string PlotPanel::point(double along, double value) const {
  return fmt::format("{:.1f},{:.1f} ", x(along), y(value));
}

std::string PlotPanel::frame(std::string_view title) const {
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

}  // namespace pitwall::cli

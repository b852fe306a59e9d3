#include "server/workshop/svg.hpp"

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

}  // namespace pitwall::cli

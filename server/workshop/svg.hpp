#pragma once

#include <string>
#include <string_view>

// What the drawings and the plots share.
namespace pitwall::cli {

/// A user's text, fit to stand between tags.
std::string xml_text(std::string_view text);

/// The least of 1, 2 and 5 times a power of ten that is no less than `value`.
double round_axis_limit(double value);

std::string svg_label(double x, double y, std::string_view anchor, std::string_view text,
                      std::string_view colour = "#222");

}  // namespace pitwall::cli

#include "server/config/toml_limits.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace pitwall {
namespace {

/// Each key, each further part of a key, each table and each list has one of these marks.
constexpr std::string_view toml_structure_marks = "=.[{";
constexpr std::size_t max_toml_structure = 1000;

/// Just past the string that opens at `start`.
std::size_t end_of_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string fence(3, quote);
  const bool multiline = text.substr(start).starts_with(fence);
  for (std::size_t at = start + (multiline ? fence.size() : 1); at < text.size(); ++at) {
    if (quote == '"' && text[at] == '\\') {
      ++at;
    } else if (!multiline && text[at] == quote) {
      return at + 1;
    } else if (multiline && text.substr(at).starts_with(fence)) {
      return text.find_first_not_of(quote, at);  // Its own last characters may be quotes too.
    }
  }
  return text.size();
}

}  // namespace

MaybeError check_toml_limits(std::string_view text) {
  std::size_t marks = 0;
  for (std::size_t at = 0; at < text.size();) {
    if (text[at] == '#') {
      at = text.find('\n', at);
    } else if (text[at] == '"' || text[at] == '\'') {
      at = end_of_toml_string(text, at);
    } else if (toml_structure_marks.find(text[at++]) != std::string_view::npos &&
               ++marks > max_toml_structure) {
      return Error{fmt::format("line {}", 1 + std::ranges::count(text.substr(0, at), '\n')),
                   fmt::format("the file has more than {} keys, parts of keys, tables and lists",
                               max_toml_structure)};
    }
  }
  return std::nullopt;
}

}  // namespace pitwall

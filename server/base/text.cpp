#include "server/base/text.hpp"

#include <fmt/core.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>

namespace pitwall {
namespace {

struct Character {
  utf8proc_int32_t code = 0;
  std::size_t length = 0;  ///< 0 if it is not UTF-8.
};

Character first_character(std::string_view text) {
  utf8proc_int32_t code = 0;
  const utf8proc_ssize_t length = utf8proc_iterate(
      reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &code);
  return length > 0 ? Character{code, static_cast<std::size_t>(length)} : Character{};
}

/// Controls, line separators, and the marks that turn the direction of text.
constexpr auto harmful_characters = std::to_array<std::pair<utf8proc_int32_t, utf8proc_int32_t>>(
    {{0, 0x1f}, {0x7f, 0x9f}, {0x2028, 0x202e}, {0x2066, 0x2069}});

/// The bytes of the first character, or 0 if it is harmful or not UTF-8.
std::size_t harmless_length(std::string_view text) {
  const Character first = first_character(text);
  const auto holds_it = [code = first.code](auto range) {
    return code >= range.first && code <= range.second;
  };
  return std::ranges::any_of(harmful_characters, holds_it) ? 0 : first.length;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string safe;
  while (!text.empty()) {
    const std::size_t length = harmless_length(text);
    safe += length > 0 ? std::string(text.substr(0, length))
                       : fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return safe;
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const Character first = first_character(text);
    width += first.length > 0 ? utf8proc_charwidth(first.code) : 1;
    text.remove_prefix(std::max<std::size_t>(first.length, 1));
  }
  return width;
}

}  // namespace pitwall

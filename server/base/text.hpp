#pragma once

#include <string>
#include <string_view>

namespace pitwall {

/// For a stranger's text on a terminal: each byte of a control character, of a mark that turns the
/// direction of text, or of broken UTF-8 becomes `\xNN`.
std::string printable(std::string_view text);

/// The columns that it takes on a terminal.
std::size_t display_width(std::string_view text);

}  // namespace pitwall

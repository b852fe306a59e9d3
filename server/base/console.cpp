#include "server/base/console.hpp"

#include <algorithm>
#include <ostream>

#include "server/base/text.hpp"

namespace pitwall {
namespace {

// Names come from files and from the network, and must not be able to steer the terminal.
void write_printable_line(std::ostream& stream, std::string_view text) {
  for (std::size_t from = 0; from <= text.size();) {
    const std::size_t end = std::min(text.find('\n', from), text.size());
    stream << printable(text.substr(from, end - from)) << '\n';
    from = end + 1;
  }
  stream << std::flush;
}

}  // namespace

void Console::say(std::string_view text) {
  if (!json_) write_printable_line(out_, text);
}

void Console::emit(const JsonObject& object) { out_ << object.text() << '\n' << std::flush; }

void Console::report(const JsonObject& object, std::string_view text) {
  if (json_) emit(object);
  say(text);
}

void Console::note(std::string_view text) { write_printable_line(err_, text); }

void Console::warn(std::span<const Error> warnings) {
  for (const Error& warning : warnings) note("warning: " + warning.message());
}

std::string format_table(const std::vector<std::vector<std::string>>& rows) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], display_width(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    if (!text.empty()) text += '\n';
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += row[i];
      if (i + 1 < row.size()) text.append(widths[i] - display_width(row[i]) + 2, ' ');
    }
  }
  return text;
}

}  // namespace pitwall

#pragma once

#include <iosfwd>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "pitwall/sim/result.hpp"
#include "server/base/json_writer.hpp"

namespace pitwall {

/// A command's output. Under `--json`, stdout holds only JSON. Each line is flushed.
class Console {
 public:
  Console(std::ostream& out, std::ostream& err, bool json) : out_(out), err_(err), json_(json) {}

  [[nodiscard]] bool json() const { return json_; }
  /// A line for people on stdout; nothing under `--json`.
  void say(std::string_view text);
  /// A line of JSON on stdout, with or without `--json`.
  void emit(const JsonObject& object);
  /// The JSON under `--json`, else the text.
  void report(const JsonObject& object, std::string_view text);
  /// A line on stderr.
  void note(std::string_view text);
  void warn(std::span<const Error> warnings);

 private:
  std::ostream& out_;
  std::ostream& err_;
  bool json_;
};

/// Aligned columns; the first row is the heading. There is no newline after the last row.
std::string format_table(const std::vector<std::vector<std::string>>& rows);

}  // namespace pitwall

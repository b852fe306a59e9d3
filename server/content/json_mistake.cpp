#include "server/content/json_mistake.hpp"

#include <fmt/core.h>
#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

namespace pitwall {
namespace {

std::string line_and_column(std::string_view text, std::size_t offset) {
  std::size_t line = 1;
  std::size_t column = 1;
  for (std::size_t i = 0; i < offset; ++i) {
    if (text[i] == '\n' || (text[i] == '\r' && text.substr(i + 1, 1) != "\n")) {
      ++line;
      column = 1;
    } else if ((text[i] & 0xc0) != 0x80) {
      ++column;
    }
  }
  return fmt::format("line {}, column {}", line, column);
}

/// Whether the run of bytes beyond ASCII that reaches `offset` is UTF-8.
bool is_utf8_at(std::string_view text, std::size_t offset) {
  const auto is_wide = [&](std::size_t at) { return at < text.size() && (text[at] & 0x80) != 0; };
  std::size_t start = offset;
  while (start > 0 && is_wide(start - 1)) --start;
  rapidjson::MemoryStream run(text.data() + start, text.size() - start);
  for (unsigned code_point = 0; is_wide(start + run.Tell());) {
    if (!rapidjson::UTF8<>::Decode(run, &code_point)) return false;
  }
  return true;
}

bool is_unclosed_string(std::string_view token) {
  if (!token.starts_with('"')) return false;
  for (std::size_t at = 1; at < token.size(); at += token[at] == '\\' ? 2 : 1) {
    if (token[at] == '"') return false;
  }
  return true;
}

std::string expected_in(JsonPlace place) {
  const std::string value = "a number, true, false, or text in double quotes";
  switch (place) {
    case JsonPlace::root:
      return "an object in { }";
    case JsonPlace::after_root:
      return "end of input";
    case JsonPlace::list:
      return "a comma, a ], or a value such as " + value;
    case JsonPlace::key:
      return "a comma, a }, or a key as text in double quotes";
    case JsonPlace::member_value:
      break;
  }
  return "a colon and then a value such as " + value;
}

std::string likely_mistake(std::string_view text, const JsonStop& stop) {
  if (stop.overflow) return "this number overflows; the largest is about 1.8e308";
  const std::string_view rest = text.substr(stop.offset);
  if (rest.empty()) return "the file ends too soon; is it cut off, or a bracket missing?";
  if (!is_utf8_at(text, stop.offset)) return "is not UTF-8; save it as UTF-8";
  if (is_unclosed_string(stop.token)) {
    return static_cast<unsigned char>(rest[0]) < ' '
               ? "text cannot hold a line end or a tab; is its closing quote missing?"
               : R"(a backslash starts an escape; write \\ for the backslash itself)";
  }
  const std::size_t before = text.substr(0, stop.offset).find_last_not_of(json_blanks);
  if ((rest[0] == ']' || rest[0] == '}') && before != std::string_view::npos &&
      text[before] == ',') {
    return "remove the trailing comma before this bracket";
  }
  if (rest.starts_with("\u00a0")) return "replace this no-break space with a plain one";
  if (rest.starts_with("\u2212")) return "replace this minus sign with a plain hyphen";
  for (const std::string_view quote : {"'", "\u2018", "\u2019", "\u201c", "\u201d"}) {
    if (rest.starts_with(quote)) return "JSON takes only straight double quotes (\")";
  }
  if (rest.starts_with("```")) return "remove this Markdown fence";
  if (rest.starts_with("NaN") || rest.starts_with("Inf")) return "a number must be finite";
  if (rest[0] == '#') return "a comment starts with //, not #";
  if (rest[0] == '.' || (stop.offset > 0 && text[stop.offset - 1] == '.')) {
    return "a decimal point needs a digit on each side";
  }
  return "is not JSON: expected " + expected_in(stop.place);
}

}  // namespace

Error explain_json_mistake(std::string_view text, const JsonStop& stop) {
  return {line_and_column(text, stop.offset), likely_mistake(text, stop)};
}

}  // namespace pitwall

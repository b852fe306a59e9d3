#include "server/content/json_syntax.hpp"

#include <algorithm>
#include <set>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

namespace pitwall {
namespace {

constexpr std::size_t max_json_depth = 32;
/// Enough for the largest mesh, with no vertex shared.
constexpr std::size_t max_json_values = 10'000'000;
constexpr std::string_view json_blanks = " \t\r\n";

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

/// Names the slips that people make most. The parser stopped at `offset`, and said `complaint`.
std::string syntax_cause(std::string_view text, std::size_t offset, std::string_view complaint) {
  if (offset == text.size()) return "the file ends too soon; is it cut off, or a bracket missing?";
  const std::string_view rest = text.substr(offset);
  const std::size_t before = text.substr(0, offset).find_last_not_of(json_blanks);
  if ((rest[0] == ']' || rest[0] == '}') && before != std::string_view::npos &&
      text[before] == ',') {
    return "remove the trailing comma before this bracket";
  }
  if (complaint.find("UTF-8") != std::string_view::npos) return "is not UTF-8; save it as UTF-8";
  if (rest.starts_with("\u00a0")) return "replace this no-break space with a plain one";
  if (rest.starts_with("\u2212")) return "replace this minus sign with a plain hyphen";
  for (const std::string_view quote : {"'", "\u2018", "\u2019", "\u201c", "\u201d"}) {
    if (rest.starts_with(quote)) return "JSON takes only straight double quotes (\")";
  }
  if (rest.starts_with("```")) return "remove this Markdown fence";
  if (rest.starts_with("NaN") || rest.starts_with("Inf")) return "a number must be finite";
  if (rest[0] == '#') return "a comment starts with //, not #";
  // The library's words, without its error code, position and echo of the input.
  const std::size_t dash = complaint.find(" - ");
  complaint.remove_prefix(dash != std::string_view::npos ? dash + 3 : complaint.find("] ") + 2);
  complaint = complaint.substr(0, std::min<std::size_t>(complaint.find("; last read"), 120));
  if (complaint == "invalid literal") {
    return "is not JSON: expected a number, true, false, or text in double quotes";
  }
  return fmt::format("is not JSON: {}", complaint);
}

class SyntaxChecker : public nlohmann::json::json_sax_t {
 public:
  explicit SyntaxChecker(std::string_view text) : text_(text) {}

  [[nodiscard]] const MaybeError& error() const { return error_; }

  bool null() override { return count_value(); }
  bool boolean(bool /*value*/) override { return count_value(); }
  bool number_integer(std::int64_t /*value*/) override { return count_value(); }
  bool number_unsigned(std::uint64_t /*value*/) override { return count_value(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override {
    return count_value();
  }
  bool string(std::string& /*value*/) override { return count_value(); }
  bool binary(binary_t& /*value*/) override { return count_value(); }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(std::string& name) override {
    levels_.back().key = name;
    return levels_.back().keys.insert(name).second || refuse(path(), "this key is given twice");
  }

  bool parse_error(std::size_t bytes_read, const std::string& /*token*/,
                   const nlohmann::json::exception& complaint) override {
    const std::size_t offset = std::min(bytes_read - 1, text_.size());
    return refuse(line_and_column(text_, offset), syntax_cause(text_, offset, complaint.what()));
  }

 private:
  struct Level {
    std::set<std::string> keys;  ///< Empty for an array.
    std::string key;
    std::size_t values = 0;
  };

  bool count_value() {
    if (!levels_.empty()) ++levels_.back().values;
    return ++values_ <= max_json_values ||
           refuse("", fmt::format("holds more than {} values", max_json_values));
  }

  bool open() {
    if (!count_value()) return false;
    levels_.emplace_back();
    return levels_.size() <= max_json_depth ||
           refuse("", fmt::format("is nested more than {} deep", max_json_depth));
  }

  bool close() {
    levels_.pop_back();
    return true;
  }

  bool refuse(std::string field, std::string cause) {
    error_ = Error{std::move(field), std::move(cause)};
    return false;
  }

  [[nodiscard]] std::string path() const {
    std::string joined;
    for (const Level& level : levels_) {
      joined += level.keys.empty() ? fmt::format("[{}]", level.values - 1)
                                   : fmt::format("{}{:.64}", joined.empty() ? "" : ".", level.key);
    }
    return joined;
  }

  std::string_view text_;
  std::vector<Level> levels_;
  std::size_t values_ = 0;
  MaybeError error_;
};

}  // namespace

MaybeError check_json_syntax(std::string_view text) {
  if (text.find_first_not_of(json_blanks) == std::string_view::npos) return Error{"", "is empty"};
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) return Error{"", "is binary, not JSON text"};
  SyntaxChecker checker(text);
  nlohmann::json::sax_parse(text, &checker, nlohmann::json::input_format_t::json, /*strict=*/true,
                            /*ignore_comments=*/true);
  return checker.error();
}

}  // namespace pitwall

#include "server/content/json_syntax.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <vector>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/content/json_mistake.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_json_depth = 32;
/// Enough for the largest mesh, with no vertex shared.
constexpr std::size_t max_json_triples = 2'500'000;
constexpr int number_overflow_id = 406;  // nlohmann's.

/// Gives the parser its bytes, and ends them early once it has spent its budget. The parser keeps
/// all that it has read since the last string or number, and copies it several times to complain.
class MeteredBytes {
 public:
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = char;

  struct Meter {
    std::size_t budget = 0;
    std::size_t spent = 0;
    [[nodiscard]] bool exhausted() const { return spent > budget; }
  };

  MeteredBytes(std::string_view::iterator at, Meter& meter) : at_(at), meter_(&meter) {}

  char operator*() const { return *at_; }
  MeteredBytes& operator++() {
    constexpr std::size_t quoted_control_bytes = 8;  // As "<U+000A>".
    meter_->spent += static_cast<unsigned char>(*at_++) < ' ' ? quoted_control_bytes : 1;
    return *this;
  }
  bool operator==(const MeteredBytes& end) const { return at_ == end.at_ || meter_->exhausted(); }

 private:
  std::string_view::iterator at_;
  Meter* meter_;
};

class SyntaxChecker : public nlohmann::json::json_sax_t {
 public:
  SyntaxChecker(std::string_view text, const JsonLimits& limits) : text_(text), limits_(limits) {}

  MaybeError check() {
    nlohmann::json::sax_parse(
        MeteredBytes(text_.begin(), meter_), MeteredBytes(text_.end(), meter_), this,
        nlohmann::json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    if (!meter_.exhausted()) return error_;
    return Error{path(), fmt::format("has a string, comment or gap that is too long: the limit is "
                                     "{} bytes, with a line end or a tab counted as 8",
                                     limits_.token_bytes)};
  }

  bool null() override { return count(Kind::other); }
  bool boolean(bool /*value*/) override { return count(Kind::other); }
  bool number_integer(std::int64_t /*value*/) override { return number(); }
  bool number_unsigned(std::uint64_t /*value*/) override { return number(); }
  bool number_float(double /*value*/, const std::string& /*text*/) override { return number(); }
  bool binary(binary_t& /*value*/) override { return count(Kind::other); }
  bool start_object(std::size_t /*size*/) override { return open(Kind::other); }
  bool start_array(std::size_t /*size*/) override { return open(Kind::list); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool string(std::string& value) override {
    if (!levels_.empty() && levels_.back().key == "name") levels_.back().name = value.substr(0, 64);
    return end_token() && count(Kind::text);
  }

  bool key(std::string& name) override {
    levels_.back().key = name;
    return end_token() &&
           (levels_.back().keys.insert(name).second || refuse(path(), "this key is given twice"));
  }

  bool parse_error(std::size_t bytes_read, const std::string& token,
                   const nlohmann::json::exception& complaint) override {
    error_ = explain_json_mistake(text_, {.offset = std::min(bytes_read - 1, text_.size()),
                                          .token = token,
                                          .place = place(),
                                          .overflow = complaint.id == number_overflow_id});
    return false;
  }

 private:
  enum class Kind { number, text, list, other };
  enum class Role { plain, triples, triple };

  /// An object or a list that is open.
  struct Level {
    bool is_list = false;
    Role role = Role::plain;
    std::set<std::string> keys;  ///< Empty for a list.
    std::string key;
    std::string name;  ///< An object's `name`, if that has been read.
    std::size_t values = 0;
  };

  [[nodiscard]] Role role() const { return levels_.empty() ? Role::plain : levels_.back().role; }

  [[nodiscard]] JsonPlace place() const {
    if (levels_.empty()) return values_ == 0 ? JsonPlace::root : JsonPlace::after_root;
    const Level& level = levels_.back();
    if (level.is_list) return JsonPlace::list;
    return level.keys.size() > level.values ? JsonPlace::member_value : JsonPlace::key;
  }

  bool end_token() {
    if (meter_.exhausted()) return false;
    meter_.spent = 0;
    return true;
  }

  bool number() { return end_token() && count(Kind::number); }

  bool count(Kind kind) {
    if (!levels_.empty()) ++levels_.back().values;
    if (role() == Role::triple) {
      if (kind == Kind::text) return refuse(path(), "must be a number without quotes");
      if (kind != Kind::number) return refuse(path(), "must be a number");
      if (levels_.back().values <= 3) return true;
      levels_.pop_back();
      return refuse_triple();
    }
    if (role() == Role::triples) {
      if (kind != Kind::list) return refuse_triple();
      return ++triples_ <= max_json_triples ||
             refuse("", fmt::format("holds more than {} points and triangles", max_json_triples));
    }
    return ++values_ <= limits_.values ||
           refuse("", fmt::format("holds more than {} values", limits_.values));
  }

  bool open(Kind kind) {
    if (!count(kind)) return false;
    Level level{.is_list = kind == Kind::list};
    if (role() == Role::triples) {
      level.role = Role::triple;
    } else if (kind == Kind::list && !levels_.empty() &&
               std::ranges::count(limits_.triple_keys, levels_.back().key) > 0) {
      level.role = Role::triples;
    }
    levels_.push_back(std::move(level));
    return levels_.size() <= max_json_depth ||
           refuse("", fmt::format("is nested more than {} deep", max_json_depth));
  }

  bool close() {
    const bool too_short = role() == Role::triple && levels_.back().values < 3;
    levels_.pop_back();
    return !too_short || refuse_triple();
  }

  bool refuse_triple() { return refuse(path(), "must be a list of three numbers"); }

  bool refuse(std::string field, std::string cause) {
    error_ = Error{std::move(field), std::move(cause)};
    return false;
  }

  /// Of the latest value or key.
  [[nodiscard]] std::string path() const {
    std::string joined;
    for (auto level = levels_.begin(); level != levels_.end(); ++level) {
      if (!level->keys.empty()) {
        joined += fmt::format("{}{:.64}", joined.empty() ? "" : ".", level->key);
      } else if (const auto item = level + 1; item != levels_.end() && !item->name.empty()) {
        joined += fmt::format("[{}]", item->name);
      } else if (level->values > 0) {
        joined += fmt::format("[{}]", level->values - 1);
      }
    }
    return joined;
  }

  std::string_view text_;
  JsonLimits limits_;
  MeteredBytes::Meter meter_{.budget = limits_.token_bytes};
  std::vector<Level> levels_;
  std::size_t values_ = 0;
  std::size_t triples_ = 0;
  MaybeError error_;
};

}  // namespace

MaybeError check_json_syntax(std::string_view text, const JsonLimits& limits) {
  if (text.find_first_not_of(json_blanks) == std::string_view::npos) return Error{"", "is empty"};
  // The parser would take a zero byte for the end.
  if (text.find('\0') != std::string_view::npos) return Error{"", "is binary, not JSON text"};
  return SyntaxChecker(text, limits).check();
}

}  // namespace pitwall

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "server/base/failure.hpp"
#include "server/base/files.hpp"
#include "server/content/json_syntax.hpp"
#include "server/workshop/difference.hpp"

namespace pitwall::cli {
namespace {

using TraceJson = nlohmann::ordered_json;

/// Holds one line at a time, so a trace may be of any length.
class TraceReader {
 public:
  explicit TraceReader(const TraceInput& input) : input_(input) {
    advance();
    if (ended()) throw Failure(input.name + ": is empty, not a trace or a snapshot");
  }

  [[nodiscard]] bool ended() const { return line_.is_null(); }
  [[nodiscard]] const TraceJson& line() const { return line_; }
  [[nodiscard]] std::uint64_t frame() const { return line_["frame"]; }

  void advance() {
    const std::uint64_t earliest = ended() ? 0 : frame() + 1;
    line_ = nullptr;
    for (std::string text; ended() && read_line(text);) {
      if (text.find_first_not_of(" \t\r") != std::string::npos) parse(text);
    }
    if (!ended() && frame() < earliest) refuse("its frame is not after the one before");
  }

 private:
  [[noreturn]] void refuse(const std::string& cause) const {
    throw Failure(fmt::format("{}: line {}: {}", input_.name, line_number_, cause));
  }

  /// False at the end.
  bool read_line(std::string& text) {
    ++line_number_;
    text.clear();
    for (std::istreambuf_iterator<char> byte(input_.lines), end; byte != end;) {
      const char next = *byte++;
      if (next == '\n') return true;
      if (text.size() == max_file_bytes) refuse(fmt::format("is over {} bytes", max_file_bytes));
      text += next;
    }
    return !text.empty();
  }

  void parse(const std::string& text) {
    if (const MaybeError error = check_json_syntax(text, file_limits())) {
      refuse("is not a line of a trace, in UTF-8: " + error->cause);
    }
    line_ = TraceJson::parse(text, nullptr, false, true);
    if (!line_.is_object() || !line_["frame"].is_number_unsigned() || !line_["hash"].is_string()) {
      refuse(R"(is not a line of a trace, which has a "frame" and a "hash")");
    }
  }

  const TraceInput& input_;
  std::size_t line_number_ = 0;
  TraceJson line_;
};

/// Null where there is none.
template <class Key>
const TraceJson& trace_member(const TraceJson& holder, const Key& key) {
  static const TraceJson nothing;
  if constexpr (std::is_integral_v<Key>) {
    return holder.is_array() && key < holder.size() ? holder[key] : nothing;
  } else {
    return holder.contains(key) ? holder[key] : nothing;
  }
}

std::string trace_text(const TraceJson& value) {
  if (value.is_null()) return "nothing";
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::optional<Difference> diff_values(const std::string& path, const TraceJson& a,
                                      const TraceJson& b) {
  if (a.is_array() && b.is_array()) {
    for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
      const std::string item = fmt::format("{}[{}]", path, i);
      if (auto found = diff_values(item, trace_member(a, i), trace_member(b, i))) return found;
    }
    return std::nullopt;
  }
  if (a.is_object() && b.is_object()) {
    const std::string prefix = path.empty() ? "" : path + ".";
    for (const TraceJson* side : {&a, &b}) {
      for (auto member = side->begin(); member != side->end(); ++member) {
        const std::string& key = member.key();
        if (auto found = diff_values(prefix + key, trace_member(a, key), trace_member(b, key)))
          return found;
      }
    }
    return std::nullopt;
  }
  if (a == b) return std::nullopt;
  return Difference{.field = path, .a = trace_text(a), .b = trace_text(b)};
}

/// Bodies, then contacts. The hash comes last, since it says the least.
std::optional<Difference> diff_lines(const TraceJson& a, const TraceJson& b) {
  for (const auto& [list, name_key] : {std::pair{"bodies", "name"}, std::pair{"contacts", "a"}}) {
    const TraceJson& in_a = trace_member(a, list);
    const TraceJson& in_b = trace_member(b, list);
    for (std::size_t i = 0; i < std::max(in_a.size(), in_b.size()); ++i) {
      const TraceJson& first = trace_member(in_a, i);
      const TraceJson& second = trace_member(in_b, i);
      const bool is_body =
          std::string_view(list) == "bodies" && !first.is_null() && !second.is_null();
      auto found = diff_values(is_body ? "" : fmt::format("{}[{}]", list, i), first, second);
      if (!found) continue;
      found->body = trace_text(trace_member(first.is_null() ? second : first, name_key));
      return found;
    }
  }
  return diff_values("", a, b);
}

}  // namespace

TraceComparison diff_traces(const TraceInput& a, const TraceInput& b) {
  TraceReader first(a);
  TraceReader second(b);
  TraceComparison result;
  while (!first.ended() && !second.ended()) {
    if (first.frame() != second.frame()) {
      (first.frame() < second.frame() ? first : second).advance();
      ++result.frames_in_one_only;
      continue;
    }
    ++result.frames_compared;
    result.difference = diff_lines(first.line(), second.line());
    if (result.difference) {
      result.difference->frame = first.frame();
      return result;
    }
    first.advance();
    second.advance();
  }
  if (result.frames_compared == 0) {
    throw Failure(fmt::format("{} and {} have no frame in common", a.name, b.name));
  }
  for (TraceReader& longer = first.ended() ? second : first; !longer.ended(); longer.advance()) {
    ++result.frames_in_one_only;
  }
  return result;
}

}  // namespace pitwall::cli

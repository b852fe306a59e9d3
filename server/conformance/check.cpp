#include "server/conformance/check.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "server/conformance/catalogue.hpp"
#include "server/conformance/released_catalogue.hpp"

namespace pitwall {

std::span<const std::string_view> recorded_golden_lines() {
  static const std::vector<std::string> released = released_golden_lines();
  static const std::vector<std::string_view> lines = [] {
    std::vector<std::string_view> all{
#include "golden_lines.inc"
    };
    all.insert(all.end(), released.begin(), released.end());
    return all;
  }();
  return lines;
}

MaybeError check_golden(const Golden& golden, std::span<const std::string_view> recorded, Simd simd,
                        const Workers& workers) {
  const std::string prefix = golden.name + " ";
  std::vector<std::string_view> wanted;
  std::ranges::copy_if(recorded, std::back_inserter(wanted),
                       [&](std::string_view line) { return line.starts_with(prefix); });
  const Result<std::vector<std::string>> played = play_golden(golden, simd, workers);
  if (!played) return played.error();

  const auto [got, want] = std::ranges::mismatch(*played, wanted);
  if (got == played->end() && want == wanted.end()) return std::nullopt;
  const auto quote = [&](auto line, const auto& lines) {
    return line == lines.end() ? "nothing" : fmt::format("\"{}\"", line->substr(prefix.size()));
  };
  const std::string_view hint =
      got == played->begin() ? "; its cars, track or scene are not those that were recorded" : "";
  return Error{golden.name, fmt::format("this host gives {}, the record has {}{}",
                                        quote(got, *played), quote(want, wanted), hint)};
}

MaybeError check_this_host() {
  const Result<std::vector<Golden>> goldens = load_goldens(GoldenSet::quick);
  if (!goldens) return goldens.error();
  for (const Golden& golden : *goldens) {
    if (auto error = check_golden(golden, recorded_golden_lines(), Simd::best)) return error;
  }
  return std::nullopt;
}

}  // namespace pitwall

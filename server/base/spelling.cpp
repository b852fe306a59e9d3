#include "server/base/spelling.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

namespace pitwall {
namespace {

constexpr std::size_t max_compared_bytes = 64;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replace, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

std::size_t word_distance(std::string_view word, std::string_view candidate) {
  const std::string typed = lower_case(word.substr(0, max_compared_bytes));
  const std::string other = lower_case(candidate);
  const std::size_t edits = edit_distance(typed, other);
  // A word with its unit left off, as `bank` for `bank_deg`, is as near as a slip of the finger.
  return other.starts_with(typed + "_") ? std::min<std::size_t>(edits, 1) : edits;
}

std::string_view nearest_word(std::string_view word, std::span<const std::string_view> known) {
  return std::ranges::min(known, {},
                          [&](std::string_view each) { return word_distance(word, each); });
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

std::optional<std::string_view> near_miss(std::string_view word,
                                          std::span<const std::string_view> known) {
  if (known.empty()) return std::nullopt;
  const std::string_view nearest = nearest_word(word, known);
  const std::size_t allowed =
      std::max<std::size_t>(2, word.substr(0, max_compared_bytes).size() / 3);
  return word_distance(word, nearest) <= allowed ? std::optional(nearest) : std::nullopt;
}

std::string suggest(std::string_view word, std::span<const std::string_view> known) {
  if (known.empty()) return "there are none";
  if (const auto meant = near_miss(word, known)) return fmt::format("did you mean \"{}\"?", *meant);
  return fmt::format("the nearest is \"{}\", of: {}", nearest_word(word, known),
                     fmt::join(known, ", "));
}

}  // namespace pitwall

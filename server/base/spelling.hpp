#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace pitwall {

/// ASCII only, whatever the locale.
std::string lower_case(std::string_view text);

/// The known word that was probably meant, if one is near enough.
std::optional<std::string_view> near_miss(std::string_view word,
                                          std::span<const std::string_view> known);

/// The second half of a message about an unknown word: the nearest known one, or all of them if
/// none is near.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace pitwall

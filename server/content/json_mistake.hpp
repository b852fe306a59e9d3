#pragma once

#include <string_view>

#include "pitwall/sim/result.hpp"

namespace pitwall {

inline constexpr std::string_view json_blanks = " \t\r\n";

/// What a parser was in the middle of.
enum class JsonPlace { root, after_root, list, key, member_value };

/// Where and how a parser gave up.
struct JsonStop {
  std::size_t offset = 0;  ///< Of the last byte that it read, or the text's size at its end.
  std::string_view token;  ///< All that it has read since its last string or number began.
  JsonPlace place = JsonPlace::root;
  bool overflow = false;  ///< A number is well formed, but no double holds it.
};

/// Names the mistake that the writer most likely made. The error's `field` is a line and column.
Error explain_json_mistake(std::string_view text, const JsonStop& stop);

}  // namespace pitwall

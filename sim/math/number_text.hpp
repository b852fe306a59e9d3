#pragma once

#include <array>
#include <charconv>
#include <string>

namespace pitwall {

/// The shortest text that reads back as the same number, in any locale.
inline std::string number_text(double value) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), value).ptr};
}

}  // namespace pitwall

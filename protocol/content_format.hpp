#pragma once

#include <cstdint>

namespace pitwall {

inline constexpr std::uint32_t content_format_version = 1;

}  // namespace pitwall

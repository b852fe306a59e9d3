#pragma once

#include <cstdint>
#include <string>

// The time that other machines read.
namespace pitwall {

std::int64_t unix_ms();

/// RFC 3339 in UTC, to the millisecond.
std::string utc_text(std::int64_t time_ms);

}  // namespace pitwall

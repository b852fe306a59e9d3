#include "server/base/wall_clock.hpp"

#include <fmt/chrono.h>

#include <chrono>

namespace pitwall {

std::int64_t unix_ms() {
  const auto time = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(time).count();
}

std::string utc_text(std::int64_t time_ms) {
  return fmt::format("{:%Y-%m-%dT%H:%M:%S}.{:03}Z", fmt::gmtime(time_ms / 1000), time_ms % 1000);
}

}  // namespace pitwall

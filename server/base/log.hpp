#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

#include "server/base/text.hpp"

namespace pitwall {

/// From the most talkative.
inline constexpr std::array<std::string_view, 5> log_levels{"debug", "info", "warn", "error",
                                                            "off"};
inline constexpr std::array<std::string_view, 2> log_formats{"text", "json"};

/// Lines on stderr, written by a thread of their own. If stderr stalls, the oldest are dropped.
/// Control characters are escaped, so a client's words cannot forge a line. Thread-safe.
class Log {
 public:
  explicit Log(std::string_view level, std::string_view format = "text");

  /// The same log, with this match on each line.
  [[nodiscard]] Log for_match(std::string id) const;
  /// Ask before formatting a debug line on a tick's thread.
  [[nodiscard]] bool wants_debug() const;
  [[nodiscard]] std::size_t dropped_lines() const;

  void debug(std::string_view text) const;
  void info(std::string_view text) const;
  void warn(std::string_view text) const;
  void error(std::string_view text) const;

 private:
  struct Impl;
  std::shared_ptr<Impl> impl_;
  std::string match_;
};

}  // namespace pitwall

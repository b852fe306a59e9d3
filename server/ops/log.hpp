#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace pitwall {

/// From the most talkative.
inline constexpr std::array<std::string_view, 5> log_levels{"debug", "info", "warn", "error",
                                                            "off"};

/// Lines on stderr, written by a thread of their own. If stderr stalls, the oldest are dropped.
/// Control characters are escaped, so a client's words cannot forge a line. Thread-safe.
class Log {
 public:
  explicit Log(std::string_view level);
  ~Log();

  void debug(std::string_view text) const;
  void info(std::string_view text) const;
  void warn(std::string_view text) const;
  void error(std::string_view text) const;

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

/// With each control character as `\xNN`, for a stranger's text on a terminal.
std::string printable(std::string_view text);

}  // namespace pitwall

#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

namespace pitwall {

enum class MatchState { lobby, running, finished, aborted };
inline constexpr std::array<std::string_view, 4> match_state_names{"lobby", "running", "finished",
                                                                   "aborted"};

/// What the server holds at one moment.
struct Census {
  std::array<std::size_t, match_state_names.size()> matches{};  ///< By `MatchState`.
  std::size_t players = 0;
};

/// Every series exists from the start, and no more are ever made. Thread-safe.
class Metrics {
 public:
  enum class Count { late_input, desync, slow_client, accept_failure, replay_failure };

  Metrics();
  ~Metrics();

  void count(Count what);
  /// `reason` is a `Rejection`'s.
  void count_rejection(std::string_view reason);
  void observe_frame(double work_s);
  void observe_lateness(double lateness_s);

  /// Prometheus's text format.
  [[nodiscard]] std::string scrape(const Census& census);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

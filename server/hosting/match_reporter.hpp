#pragma once

#include "server/base/log.hpp"
#include "server/match/match.hpp"
#include "server/telemetry/match_meter.hpp"

namespace pitwall {

/// Tells the log and the metrics what one match does. Use it on the match's thread.
class MatchReporter {
 public:
  MatchReporter(Metrics& metrics, Log match_log)
      : log(std::move(match_log)), meter(metrics), metrics_(metrics) {}

  void report(const MatchEvent& event);
  /// Keeps this match's share of the server's gauges.
  void count_clients(const Match& match, Instant now);

  const Log log;
  MatchMeter meter;

 private:
  void count(const MatchEvent& event);
  void write(const MatchEvent& event);
  void write_slip(std::uint32_t frame);

  Metrics& metrics_;
  std::uint32_t slips_ = 0;
  std::uint32_t next_slip_line_frame_ = 0;
  double spectators_ = 0;
  double paused_ = 0;
  double players_on_datagrams_ = 0;
};

}  // namespace pitwall

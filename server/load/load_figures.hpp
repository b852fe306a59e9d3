#pragma once

#include "server/base/json_writer.hpp"
#include "server/load/metrics_page.hpp"

namespace pitwall {

/// What a server did under one steady load, by its own metrics.
struct LoadFigures {
  std::size_t matches = 0;    ///< Asked for.
  double running = 0;         ///< On average, by the frames that closed.
  double on_time = 0;         ///< The share of ticks that began under 2 ms late.
  double keeping_up = 0;      ///< The share at which the simulation was at most 0.25 s behind.
  double lateness_p99_s = 0;  ///< A bucket's bound, like the next.
  double frame_p99_s = 0;
  double frame_mean_s = 0;
  double tick_load = 0;
  double server_cores = 0;  ///< Its CPU time over the time that passed.
  double generator_cores = 0;
  double memory_bytes = 0;
  std::optional<double> bytes_per_match;  ///< For each beyond the first, which loads the track.
  double sent_bytes_per_player_s = 0;
  double inputs_per_player_s = 0;
  double datagrams_per_player_s = 0;  ///< Both ways.
  std::size_t finished = 0;
  std::size_t as_rehearsed = 0;
  std::string refusal;
  std::size_t failed_clients = 0;

  /// Why the server did not hold this load, or empty.
  [[nodiscard]] std::string fault() const;
  [[nodiscard]] double matches_per_core() const { return running / server_cores; }
  [[nodiscard]] JsonObject json() const;
};

/// `one_match` is a page from when only one ran.
LoadFigures load_figures(std::size_t matches, const MetricsPage& one_match,
                         const MetricsPage& before, const MetricsPage& after, double seconds);

}  // namespace pitwall

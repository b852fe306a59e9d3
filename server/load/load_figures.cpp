#include "server/load/load_figures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "pitwall/sim/world.hpp"

namespace pitwall {

std::string LoadFigures::fault() const {
  if (!refusal.empty()) return "the server refused a match: " + refusal;
  if (failed_clients > 0) return fmt::format("{} clients failed", failed_clients);
  if (on_time < 0.99) return "over 1% of ticks began more than 2 ms late";
  if (keeping_up < 0.99) return "at over 1% of ticks the simulation was more than 0.25 s behind";
  // A match that ends leaves a short gap until the next one runs.
  if (running < 0.9 * static_cast<double>(matches)) return "too few of the matches were running";
  return {};
}

JsonObject LoadFigures::json() const {
  return JsonObject()
      .add("matches", matches)
      .add("held", fault().empty())
      .add("fault", fault().empty() ? std::nullopt : std::optional(fault()))
      .add("running", running)
      .add("ticks_under_2_ms_late", on_time)
      .add("ticks_under_250_ms_lag", keeping_up)
      .add("lateness_p99_s", lateness_p99_s)
      .add("frame_mean_s", frame_mean_s)
      .add("frame_p99_s", frame_p99_s)
      .add("tick_load", tick_load)
      .add("server_cores", server_cores)
      .add("cpu_s_per_match_second", 1 / matches_per_core())
      .add("matches_per_core", matches_per_core())
      .add("memory_bytes", memory_bytes)
      .add("bytes_per_match", bytes_per_match)
      .add("sent_bytes_per_player_second", sent_bytes_per_player_s)
      .add("inputs_per_player_second", inputs_per_player_s)
      .add("datagrams_per_player_second", datagrams_per_player_s)
      .add("finished", finished)
      .add("finished_as_rehearsed", as_rehearsed)
      .add("failed_clients", failed_clients)
      .add("generator_cores", generator_cores);
}

LoadFigures load_figures(std::size_t matches, const MetricsPage& one_match,
                         const MetricsPage& before, const MetricsPage& after, double seconds) {
  const MetricsPage change = after.since(before);
  const std::string lateness = "pitwall_tick_lateness_seconds";
  const std::string memory = "process_resident_memory_bytes";
  const double frames = std::max(change.value("pitwall_frame_seconds_count"), 1.0);
  const double players =
      std::max({before.value("pitwall_players"), after.value("pitwall_players"), 1.0});
  LoadFigures figures{
      .matches = matches,
      .running = change.value(lateness + "_count") / frames_per_second / seconds,
      .on_time = change.share_within(lateness, 0.002),
      .keeping_up = change.share_within("pitwall_simulation_lag_seconds", 0.25),
      .lateness_p99_s = change.bound_of_share(lateness, 0.99),
      .frame_p99_s = change.bound_of_share("pitwall_frame_seconds", 0.99),
      .frame_mean_s = change.value("pitwall_frame_seconds_sum") / frames,
      .tick_load = after.value("pitwall_tick_load"),
      .server_cores = change.value("process_cpu_seconds_total") / seconds,
      .memory_bytes = after.value(memory),
      .sent_bytes_per_player_s = change.sum("pitwall_sent_bytes_total") / players / seconds,
      .inputs_per_player_s = change.value("pitwall_inputs_total") / players / seconds,
      .datagrams_per_player_s = change.sum("pitwall_datagrams_total") / players / seconds};
  if (matches > 1) {
    figures.bytes_per_match =
        after.since(one_match).value(memory) / static_cast<double>(matches - 1);
  }
  return figures;
}

}  // namespace pitwall

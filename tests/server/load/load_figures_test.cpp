#include "server/load/load_figures.hpp"

#include <catch2/catch.hpp>

#include "server/telemetry/metrics.hpp"

namespace pitwall {
namespace {

/// Three matches for ten seconds, after a bad start that must not count.
LoadFigures figures_with_late_ticks(int late, int lagging = 0) {
  Metrics metrics;
  for (int i = 0; i < 500; ++i) metrics.observe_lateness(1);
  const MetricsPage before(metrics.scrape({}));
  for (int i = 0; i < 1800; ++i) {
    metrics.observe_lateness(i < late ? 0.003 : 0.0019);
    metrics.observe(Metrics::Sample::simulation_lag_s, i < lagging ? 0.3 : 0.2);
    metrics.observe_frame(0.0003);
  }
  metrics.count(Metrics::Count::tcp_bytes_out, 40'000);
  metrics.count(Metrics::Count::udp_bytes_out, 200'000);
  return load_figures(3, before, before, MetricsPage(metrics.scrape({.players = 24})), 10);
}

TEST_CASE("A load is held while at most 1% of its own ticks are over 2 ms late") {
  const LoadFigures held = figures_with_late_ticks(17);
  CHECK(held.fault().empty());
  CHECK(held.running == Approx(3));
  CHECK(held.lateness_p99_s == 0.002);
  CHECK(held.frame_mean_s == Approx(0.0003));
  CHECK(held.frame_p99_s == 0.00035);
  CHECK(held.sent_bytes_per_player_s == Approx(1000));
  const LoadFigures late = figures_with_late_ticks(19);
  CHECK(late.fault() == "over 1% of ticks began more than 2 ms late");
  CHECK(late.lateness_p99_s == 0.004);
}

TEST_CASE("A load is not held if its ticks are on time and its simulation falls behind") {
  CHECK(figures_with_late_ticks(0, 17).fault().empty());
  CHECK(figures_with_late_ticks(0, 19).fault() ==
        "at over 1% of ticks the simulation was more than 0.25 s behind");
}

TEST_CASE("A match's cost is the server's CPU time and its memory beyond the first match") {
  const MetricsPage first("process_resident_memory_bytes 2e7\nprocess_cpu_seconds_total 4\n");
  const MetricsPage last(
      "process_resident_memory_bytes 2.9e7\nprocess_cpu_seconds_total 6\n"
      "pitwall_tick_lateness_seconds_count 6000\n");
  const LoadFigures figures = load_figures(10, first, first, last, 10);
  CHECK(figures.matches_per_core() == Approx(50));
  CHECK(figures.bytes_per_match == 1e6);
}

}  // namespace
}  // namespace pitwall

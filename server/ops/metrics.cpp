#include "server/ops/metrics.hpp"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include <map>

#include "pitwall/protocol/message.hpp"
#include "pitwall/sim/world.hpp"
#include "server/ops/version.hpp"

namespace pitwall {

struct Metrics::Impl {
  prometheus::Registry registry;

  prometheus::Family<prometheus::Counter>& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  prometheus::Family<prometheus::Gauge>& gauges(const char* name, const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
  }
  prometheus::Counter* counter(const char* name, const char* help) {
    return &counters(name, help).Add({});
  }
  prometheus::Histogram& histogram(const char* name, const char* help) {
    const prometheus::Histogram::BucketBoundaries seconds{
        20e-6, 50e-6, 100e-6, 200e-6, 350e-6, 500e-6, 750e-6, 1e-3,   1.5e-3,
        2e-3,  4e-3,  8e-3,   16e-3,  33e-3,  50e-3,  100e-3, 500e-3, 5};
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry).Add({}, seconds);
  }

  prometheus::Histogram& frame_seconds =
      histogram("pitwall_frame_seconds", "The work of one frame of one match");
  prometheus::Histogram& lateness_seconds =
      histogram("pitwall_tick_lateness_seconds", "How long after its time a paced frame began");
  prometheus::Counter* frames = counter("pitwall_frames_total", "Frames closed");
  prometheus::Counter* overruns =
      counter("pitwall_frame_overruns_total", "Frames whose work took longer than 1/60 s");
  /// By `Count`.
  std::array<prometheus::Counter*, 5> counts{
      counter("pitwall_late_inputs_total", "Inputs applied after the frame that they asked for"),
      counter("pitwall_desyncs_total", "Connections whose hash differed from the server's"),
      counter("pitwall_slow_clients_total", "Connections cut because their queue was full"),
      counter("pitwall_accept_failures_total", "Failed attempts to accept a connection"),
      counter("pitwall_replay_failures_total", "Replays that could not be written in full")};
  std::map<std::string, prometheus::Counter*, std::less<>> rejections;
  prometheus::Family<prometheus::Gauge>& matches =
      gauges("pitwall_matches", "Matches that the server lists");
  prometheus::Gauge& players = gauges("pitwall_players", "Connected players with a seat").Add({});
};

Metrics::Metrics() : impl_(std::make_unique<Impl>()) {
  auto& rejections =
      impl_->counters("pitwall_handshake_rejections_total", "Clients turned away before a seat");
  for (const char* reason : {"protocol_version", "physics_version", "constants", "ticket", "car",
                             "full", "draining", "timeout", "bad_message"}) {
    impl_->rejections[reason] = &rejections.Add({{"reason", reason}});
  }
  // No route or message hands the server a snapshot, so these stay at 0.
  auto& snapshots = impl_->counters("pitwall_snapshot_rejections_total", "Snapshots refused");
  for (const char* reason : {"damaged", "config", "state"}) snapshots.Add({{"reason", reason}});
  impl_->gauges("pitwall_build_info", "Always 1; the labels describe the build")
      .Add({{"version", std::string(program_version())},
            {"protocol_version", std::to_string(protocol_version)},
            {"physics_version", std::to_string(current_physics_version)},
            {"simd", std::string(simd_name(Simd::best))}})
      .Set(1);
}

Metrics::~Metrics() = default;

void Metrics::count(Count what) { impl_->counts[static_cast<std::size_t>(what)]->Increment(); }

void Metrics::count_rejection(std::string_view reason) {
  const auto found = impl_->rejections.find(reason);
  if (found != impl_->rejections.end()) found->second->Increment();
}

void Metrics::observe_frame(double work_s) {
  impl_->frame_seconds.Observe(work_s);
  impl_->frames->Increment();
  if (work_s * frames_per_second > 1) impl_->overruns->Increment();
}

void Metrics::observe_lateness(double lateness_s) { impl_->lateness_seconds.Observe(lateness_s); }

std::string Metrics::scrape(const Census& census) {
  for (std::size_t state = 0; state < match_state_names.size(); ++state) {
    impl_->matches.Add({{"state", std::string(match_state_names[state])}})
        .Set(static_cast<double>(census.matches[state]));
  }
  impl_->players.Set(static_cast<double>(census.players));
  return prometheus::TextSerializer().Serialize(impl_->registry.Collect());
}

}  // namespace pitwall

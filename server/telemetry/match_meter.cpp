#include "server/telemetry/match_meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "server/base/json_writer.hpp"

namespace pitwall {
namespace {

double meter_seconds(MatchMeter::Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

/// To the microsecond.
double rounded_ms(double seconds) { return std::round(seconds * 1e6) / 1e3; }

std::optional<JsonObject> worst_frame_json(const MatchFigures& figures) {
  if (figures.worst_frame_s == 0) return std::nullopt;
  return JsonObject()
      .add("ms", rounded_ms(figures.worst_frame_s))
      .add("frame", figures.worst_frame)
      .add("stage", frame_stage_names[static_cast<std::size_t>(figures.worst_stage)])
      .add("contacts", figures.worst_frame_contacts);
}

std::optional<JsonObject> round_trips_json(const MatchFigures& figures) {
  if (figures.round_trips == 0) return std::nullopt;
  return JsonObject()
      .add("mean", rounded_ms(figures.round_trip_sum_s / figures.round_trips))
      .add("worst", rounded_ms(figures.worst_round_trip_s))
      .add("worst_seat", figures.worst_round_trip_seat);
}

}  // namespace

void add_figures(JsonObject& json, const MatchFigures& figures) {
  JsonArray seats;
  for (std::size_t seat = 0; seat < figures.desynced_seats.size(); ++seat) {
    if (figures.desynced_seats[seat]) seats.add(seat);
  }
  json.add("worst_frame", worst_frame_json(figures))
      .add("worst_lateness_ms", rounded_ms(figures.worst_lateness_s))
      .add("worst_lag_ms", rounded_ms(figures.worst_lag_s))
      .add("late_inputs", figures.late_inputs)
      .add("desyncs", figures.desyncs)
      .add("desynced_seats", seats)
      .add("round_trip_ms", round_trips_json(figures));
}

void MatchMeter::end_stage(FrameStage stage, Clock::time_point now) {
  open_[static_cast<std::size_t>(stage)] += meter_seconds(now - std::exchange(stage_began_, now));
}

void MatchMeter::close_frame() { closed_.push_back(std::exchange(open_, {})); }

void MatchMeter::end_frame(std::uint32_t frame, StageSeconds stages_s, std::size_t contacts) {
  double work_s = 0;
  for (std::size_t stage = 0; stage < stages_s.size(); ++stage) {
    stages_s[stage] += closed_.at(0)[stage];
    work_s += stages_s[stage];
    if (stages_s[stage] > 0)
      metrics_.observe_stage(static_cast<FrameStage>(stage), stages_s[stage]);
  }
  closed_.pop_front();
  metrics_.observe_frame(work_s);
  metrics_.observe(Metrics::Sample::contacts, static_cast<double>(contacts));
  if (work_s <= figures_.worst_frame_s) return;
  figures_.worst_frame_s = work_s;
  figures_.worst_frame = frame;
  figures_.worst_stage =
      static_cast<FrameStage>(std::ranges::max_element(stages_s) - stages_s.begin());
  figures_.worst_frame_contacts = static_cast<std::uint32_t>(contacts);
}

void MatchMeter::lag(double seconds) {
  metrics_.observe(Metrics::Sample::simulation_lag_s, seconds);
  figures_.worst_lag_s = std::max(figures_.worst_lag_s, seconds);
}

void MatchMeter::lateness(double seconds) {
  metrics_.observe_lateness(seconds);
  figures_.worst_lateness_s = std::max(figures_.worst_lateness_s, seconds);
}

void MatchMeter::round_trip(std::uint8_t seat, double seconds) {
  metrics_.observe(Metrics::Sample::round_trip_s, seconds);
  ++figures_.round_trips;
  figures_.round_trip_sum_s += seconds;
  if (seconds <= figures_.worst_round_trip_s) return;
  figures_.worst_round_trip_s = seconds;
  figures_.worst_round_trip_seat = seat;
}

void MatchMeter::late_input() {
  metrics_.count(Metrics::Count::late_input);
  ++figures_.late_inputs;
}

// One seat may be lying, however often it differs. Only a second seat points at the build.
void MatchMeter::desync(std::uint8_t seat) {
  metrics_.count(Metrics::Count::desync);
  ++figures_.desyncs;
  if (figures_.desynced_seats[seat]) return;
  if (figures_.desynced_seats.set(seat).count() == 2)
    metrics_.count(Metrics::Count::desynced_match);
}

}  // namespace pitwall

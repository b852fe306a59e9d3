#include "sim/race/checkpoints.hpp"

#include <algorithm>

#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

double beyond_window(const Section& window, Vec3 place) {
  return dot(place - window.centre, window.forward);
}

std::optional<double> window_crossing(const Section& window, Vec3 from, Vec3 to) {
  const double before = beyond_window(window, from);
  const double after = beyond_window(window, to);
  if (!(before < 0 && after >= 0)) return std::nullopt;
  const double share = before / (before - after);
  const Vec3 offset = from + (to - from) * share - window.centre;
  const double height = dot(offset, window.up);
  const bool inside = std::abs(dot(offset, window.right)) <=
                          window.width / 2 + race_constant("CHECKPOINT_SIDE_MARGIN") &&
                      height >= -race_constant("RESPAWN_FALL_DEPTH") &&
                      height <= race_constant("CHECKPOINT_HEIGHT");
  return inside ? std::optional(share) : std::nullopt;
}

double lower_edge_height(const Section& section) {
  return std::min(section.across(-1).y, section.across(1).y);
}

}  // namespace

Checkpoints::Checkpoints(const Route& route, std::uint32_t laps)
    : windows_{route.sections().front()}, laps_(laps), closed_(route.closed()) {
  const double straight_enough = cosine(radians(race_constant("CHECKPOINT_TURN_DEG")));
  for (const Section& section : route.sections()) {
    const Section& last = windows_.back();
    const bool due = section.distance - last.distance >= race_constant("CHECKPOINT_SPACING") ||
                     dot(section.forward, last.forward) <= straight_enough;
    // A car that respawns must still have the line in front of it.
    const bool has_room = route.length() - section.distance > 2 * race_constant("GRID_SETBACK");
    if (due && has_room) windows_.push_back(section);
  }
  windows_.push_back(route.sections().back());
}

const Section& Checkpoints::window(std::uint32_t checkpoint) const {
  return windows_[closed_ ? checkpoint % per_lap() : std::min(checkpoint, per_lap())];
}

double Checkpoints::distance_to(std::uint32_t checkpoint) const {
  const std::uint32_t laps_done = checkpoint / per_lap();
  return laps_done * windows_.back().distance + windows_[checkpoint % per_lap()].distance;
}

double Checkpoints::distance_at(std::uint32_t checkpoint, Vec3 place) const {
  const double passed = distance_to(checkpoint);
  if (checkpoint == finish()) return passed;
  const double behind = beyond_window(window(checkpoint), place);
  if (!(behind > 0)) return passed + behind;
  const double ahead = std::max(-beyond_window(window(checkpoint + 1), place), 0.0);
  return passed + (distance_to(checkpoint + 1) - passed) * behind / (behind + ahead);
}

Progress Checkpoints::put_down(std::uint32_t checkpoint, double past, Vec3 place) const {
  // The distance picks the stretch of road, and the plane itself decides a close call.
  const double reach = distance_to(checkpoint) + past + race_constant("GRID_SETBACK");
  while (checkpoint + 1 < finish() && distance_to(checkpoint + 1) < reach &&
         (distance_to(checkpoint + 1) < reach - 2 * race_constant("GRID_SETBACK") ||
          beyond_window(window(checkpoint + 1), place) >= 0)) {
    ++checkpoint;
  }
  return {checkpoint, place, distance_at(checkpoint, place)};
}

std::optional<double> Checkpoints::cast_shape(Progress& progress, Vec3 to) const {
  std::optional<double> share;
  while (progress.checkpoint < finish()) {
    share = window_crossing(window(progress.checkpoint + 1), progress.place, to);
    if (!share) break;
    ++progress.checkpoint;
  }
  progress.place = to;
  progress.distance = distance_at(progress.checkpoint, to);
  return share;
}

bool Checkpoints::has_fallen(const Progress& progress) const {
  const double road = std::min(lower_edge_height(window(progress.checkpoint)),
                               lower_edge_height(window(progress.checkpoint + 1)));
  return !(progress.place.y > road - race_constant("RESPAWN_FALL_DEPTH"));
}

}  // namespace pitwall

#pragma once

#include <vector>

#include <catch2/catch.hpp>

#include "pitwall/sim/lab.hpp"

namespace pitwall::testing {

/// A sound car of 200 g whose motor stops at `top_speed`.
CarSpec sound_car(double top_speed = 3);

/// Asphalt between slippery walls, 0.8 m wide.
TrackSpec track_through(const std::vector<Vec3>& positions, bool closed);
/// From the origin along -Z.
TrackSpec straight_track(double length);
/// From (radius, 0, 0) along -Z, bending left.
TrackSpec ring_track(double radius, int points = 24);

template <class T>
T must(Result<T> result) {
  if (!result) FAIL(result.error().message());
  return *std::move(result);
}

template <class T>
std::string refusal(const Result<T>& result) {
  return result ? "accepted" : result.error().message();
}

inline std::string refusal(const MaybeError& error) {
  return error ? error->message() : "accepted";
}

/// Steps with no inputs to the given frame, or the race's end. Gives what was ruled on the way.
std::vector<RaceEvent> run_until(Race& race, std::uint32_t frame = UINT32_MAX);

}  // namespace pitwall::testing

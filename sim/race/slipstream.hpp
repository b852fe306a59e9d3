#pragma once

#include <optional>

#include "pitwall/sim/rules.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {

/// The middle of a moving car, and the way that it goes.
struct Wake {
  Vec3 place;
  Vec3 direction;
};

inline std::optional<Wake> wake_of(Vec3 place, Vec3 velocity) {
  const double speed = length(velocity);
  if (speed < race_constant("SLIPSTREAM_LEAST_SPEED")) return std::nullopt;
  return Wake{place, velocity / speed};
}

/// Whether `car` is in the slipstream of `ahead`, which no car is of itself. It is measured along
/// the mean of their directions, so that it follows a bend.
inline bool follows(const Wake& car, const Wake& ahead, const SlipstreamRules& rules) {
  const Vec3 gap = ahead.place - car.place;
  if (dot(car.direction, ahead.direction) <= 0) return false;
  const Vec3 along = normalized(car.direction + ahead.direction);
  const double behind = dot(gap, along);
  return behind > rules.width / 2 && behind <= rules.length &&
         length(gap - along * behind) <= rules.width / 2;
}

}  // namespace pitwall

#pragma once

#include "sim/collision/convex.hpp"

namespace pitwall {

struct MassProperties {
  double mass = 0;
  Vec3 centre;
  Mat3 inertia = diagonal({});  ///< About `centre`.
};

/// At a density of 1, so that `mass` is the volume.
MassProperties unit_mass_properties(const Convex& convex);

MassProperties operator*(const Frame& frame, const MassProperties& body);
MassProperties operator*(const MassProperties& body, double density);
MassProperties operator+(const MassProperties& a, const MassProperties& b);

/// The inertia of a point mass at `offset`.
constexpr Mat3 point_inertia(double mass, Vec3 offset) {
  return (Mat3{} * squared(offset) - outer(offset, offset)) * mass;
}

}  // namespace pitwall

#pragma once

// clang-format off
#include <Jolt/Jolt.h>
// clang-format on

#include <Jolt/Physics/Body/Body.h>
#include <Jolt/Physics/Collision/PhysicsMaterial.h>

#include "tests/bench/peer_program.hpp"

namespace pitwall::bench {

inline JPH::Vec3 vector_of(const PeerJson& v) { return {v[0], v[1], v[2]}; }
inline JPH::Quat rotation_of(const PeerJson& q) {
  return JPH::Quat(q[0], q[1], q[2], q[3]).Normalized();
}

struct Surface : JPH::PhysicsMaterial {
  explicit Surface(const PeerJson& collider)
      : friction(collider["friction"]),
        restitution(collider["restitution"]),
        slides(collider.contains("slides")) {}
  float friction;
  float restitution;
  bool slides;  ///< It stands for a wheel that turns freely, so nothing has friction with it.
};

inline const Surface& surface_of(const JPH::Body& body, const JPH::SubShapeID& shape) {
  return *static_cast<const Surface*>(body.GetShape()->GetMaterial(shape));
}

}  // namespace pitwall::bench

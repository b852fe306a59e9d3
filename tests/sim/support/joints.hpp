#pragma once

#include <algorithm>
#include <array>

#include "tests/sim/support/figure.hpp"
#include "tests/sim/support/scenes.hpp"

namespace pitwall::test {

enum Axis { x_axis, y_axis, z_axis, twist, swing_y, swing_z };

inline AxisSpec free_axis() { return {false}; }
inline AxisSpec limited(double min, double max, double compliance = 0) {
  return {false, min, max, compliance};
}
inline AxisSpec limited_deg(double min, double max) { return limited(radians(min), radians(max)); }
inline AxisSpec driven(decltype(AxisSpec::drive) drive) { return {false, {}, {}, 0, drive}; }

inline Pose pose_of(const World& world, const WorldSpec& spec, const std::string& name) {
  const auto found = std::ranges::find(spec.bodies, name, &BodySpec::name);
  if (found != spec.bodies.end() && found->fixed) return found->pose;
  return name == "world" ? Pose{} : state_of(world, name).pose;
}

/// A joint's six coordinates, worked out from the poses that callers see, as `swing * twist`.
inline std::array<double, 6> coordinates(const World& world, const WorldSpec& spec,
                                         const JointSpec& joint) {
  const Pose relative = inverse(pose_of(world, spec, joint.a) * joint.frame_a) *
                        (pose_of(world, spec, joint.b) * joint.frame_b);
  Quat q = normalized(relative.rotation);
  if (q.w < 0) q = {-q.x, -q.y, -q.z, -q.w};
  const double twisted = 2 * arctangent(q.x, q.w);
  const Quat swing = q * rotation_by({-twisted, 0, 0});
  const Vec3 pivot{0, swing.y, swing.z};
  const Vec3 swung = normalized(pivot) * (2 * arctangent(length(pivot), swing.w));
  return {relative.position.x, relative.position.y, relative.position.z, twisted, swung.y, swung.z};
}

/// The worst that locks and hard limits have given way.
struct JointErrors {
  Worst lock_mm;
  Worst lock_deg;
  Worst limit_mm;
  Worst limit_deg;

  void watch(const World& world, const WorldSpec& spec) {
    for (const JointSpec& joint : spec.joints) {
      const std::array<double, 6> values = coordinates(world, spec, joint);
      for (std::size_t i = 0; i < values.size(); ++i) {
        const AxisSpec& axis = joint.axes[i];
        const double unit = i < twist ? 1e3 : degrees(1);
        if (axis.locked) (i < twist ? lock_mm : lock_deg).add(values[i] * unit);
        if (axis.compliance > 0) continue;
        const double allowed =
            std::clamp(values[i], axis.min.value_or(-1e9), axis.max.value_or(1e9));
        (i < twist ? limit_mm : limit_deg).add((values[i] - allowed) * unit);
      }
    }
  }
};

}  // namespace pitwall::test

#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/assembly.hpp"

namespace pitwall {

/// A bounce aims at speeds from the start of its step, since when the bodies have turned, and
/// several bounces at once need not agree. Either could make energy. This takes back as much of
/// the bounce as would leave the bodies with more than they had, and than their motors gave.
class BounceGuard {
 public:
  /// Holds on to `members` until `after_bounce`.
  void begin(std::span<const Assembly> assemblies, std::span<const int> members, Vec3 gravity, double step);
  void before_bounce(std::span<const Assembly> assemblies);
  void after_bounce(std::span<Assembly> assemblies);

 private:
  /// With the velocities `share` of the way from before the bounce to what they are now.
  [[nodiscard]] double kinetic_energy(std::span<const Assembly> assemblies, double share) const;

  std::span<const int> members_;
  Vec3 gravity_;
  double allowed_ = 0;
  std::vector<Movement> before_;
};

}  // namespace pitwall

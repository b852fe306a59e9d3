#pragma once

#include <span>
#include <vector>

#include "sim/dynamics/assembly.hpp"

namespace pitwall {

/// A contact's rows are those of the start of its step, and the bodies turn during it. That can
/// make a little energy in a bounce, or in a coin that rolls on its edge. This takes back whatever
/// would leave the bodies with more than they had, and than their motors could give.
class EnergyGuard {
 public:
  /// Holds on to `members` until `end`.
  void begin(std::span<const Assembly> assemblies, std::span<const int> members, Vec3 gravity,
             double step);
  void before_bounce(std::span<const Assembly> assemblies);
  /// Takes from the bounce first. Unless `grounded`, the bodies keep their momentum.
  void end(std::span<Assembly> assemblies, bool grounded);

 private:
  /// With the velocities `share` of the way from `before_` to what they are now.
  [[nodiscard]] double kinetic_energy(std::span<const Assembly> assemblies, double share) const;

  /// Keeps the greatest share that the energy allows.
  void take_back(std::span<Assembly> assemblies);

  std::span<const int> members_;
  Vec3 gravity_;
  double allowed_ = 0;
  std::vector<Movement> before_;
};

}  // namespace pitwall

#pragma once

// clang-format off
#include "tests/bench/jolt/surface.hpp"
// clang-format on

#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/Physics/Vehicle/VehicleConstraint.h>

namespace pitwall::bench {

/// A car as Jolt's own vehicle: one body, which stands on a sprung ray for each tire.
class RayCar {
 public:
  RayCar(const PeerJson& world, std::size_t chassis, const PeerSettings& settings);

  /// As one of the world's `bodies`, with the mass of all, and its rollers as shapes that slide.
  [[nodiscard]] const PeerJson& body_spec() const { return body_spec_; }
  [[nodiscard]] const JPH::MassProperties& mass() const { return mass_; }
  /// In the chassis's frame.
  [[nodiscard]] JPH::Vec3 centre_of_mass() const { return centre_; }
  /// Of the chassis and of each wheel, as they are drawn.
  [[nodiscard]] const std::vector<JPH::Mat44>& parts() const { return parts_; }

  void attach(JPH::Body& body, JPH::PhysicsSystem& system) const;

 private:
  struct Motor {
    float drive = 0;
    float drag = 0;
    float top_rate = 0;
    bool electric = false;
    float first_rate = 0;
  };

  void add_mass(const PeerJson& body, JPH::Mat44Arg pose);
  void add_sliding_shapes(const PeerJson& body, JPH::Mat44Arg pose, float shrink);
  void add_ray(const PeerJson& hinge, const PeerJson& body, JPH::Vec3 direction);
  void set_springs(const PeerSettings& settings, float gravity);

  float travel_;
  PeerJson body_spec_;
  JPH::MassProperties mass_;
  JPH::Vec3 centre_ = JPH::Vec3::sZero();
  std::vector<JPH::Mat44> parts_;
  JPH::VehicleConstraintSettings vehicle_;
  std::vector<Motor> motors_;
};

}  // namespace pitwall::bench

// The mass matrix of a model is an arrow: a 6x6 block M for the body's velocity V = (v, w), a
// scalar d for each wheel's rate r, and a 6-vector b that joins them. With
//
//   s = r + b.V / d     and     L L^T = M - sum(b b^T / d),
//
// the kinetic energy is (|L^T V|^2 + sum(d s^2)) / 2. So in the unit coordinates (L^T V, sqrt(d) s)
// every mass is 1, and a constraint on a wheel is a row of seven numbers. A sliding weight is one
// more coordinate of the same kind, which no contact pushes.
#pragma once

#include <array>
#include <span>

#include "sim/dynamics/contact_batch.hpp"
#include "sim/dynamics/model.hpp"

namespace pitwall {

using Vec6 = std::array<double, 6>;

constexpr Vec6 join(Vec3 a, Vec3 b) { return {a.x, a.y, a.z, b.x, b.y, b.z}; }
constexpr Vec3 linear_part(const Vec6& v) { return {v[0], v[1], v[2]}; }
constexpr Vec3 angular_part(const Vec6& v) { return {v[3], v[4], v[5]}; }
constexpr double dot(const Vec6& a, const Vec6& b) {
  return dot(linear_part(a), linear_part(b)) + dot(angular_part(a), angular_part(b));
}

struct WheelState {
  double angle = 0;
  double spin = 0;  ///< About its axis: its rate on the hinge, plus the primary body's spin.
};

/// How a model answers impulses, in its own frame.
class InverseMass {
 public:
  struct WheelTerms {
    Vec6 coupling{};     ///< b / d
    Vec6 lopsided{};     ///< The same less the axis, so that s = spin + this.V. 0 if balanced.
    Vec3 axial_inertia;  ///< d times the axis
    double root_inertia = 0;
    double per_root_inertia = 0;
  };

  /// Of a weight's rate along its axis, in unit coordinates.
  struct WeightRow {
    RowMap::Row body;  ///< The rate falls by this times the body's velocity.
    /// What a unit impulse adds to the rate, and the most that the others' could, so that all may
    /// be solved from the same velocities.
    double response = 0;
  };
  enum class Weights { sliding, locked };

  void set_mass(const Model& model, std::span<const WheelState> wheels,
                Weights weights = Weights::sliding);
  /// After `set_mass`. Nothing moves a frozen body.
  void set_row_maps(const Model& model, bool frozen);

  [[nodiscard]] Vec6 unit_velocity(const Vec6& velocity) const {
    return map(velocity, root_, true);
  }
  [[nodiscard]] Vec6 velocity_of(const Vec6& unit) const { return map(unit, inverse_root_, true); }
  [[nodiscard]] Vec6 unit_impulse(const Vec6& impulse) const {
    return map(impulse, inverse_root_, false);
  }
  [[nodiscard]] Vec6 impulse_of(const Vec6& unit) const { return map(unit, root_, false); }
  /// sqrt(d) s
  [[nodiscard]] double unit_spin(std::size_t wheel, double spin, const Vec6& velocity) const {
    const WheelTerms& terms = wheels_[wheel];
    return terms.root_inertia * (balanced_ ? spin : spin + dot(terms.lopsided, velocity));
  }

  [[nodiscard]] const WheelTerms& wheel(std::size_t index) const { return wheels_[index]; }
  [[nodiscard]] const RowMap& row_map(int wheel) const { return row_maps_[wheel + 1]; }
  [[nodiscard]] const WeightRow& weight_row(std::size_t index) const { return weight_rows_[index]; }
  /// The inertia with all wheels turning freely, and the weights locked.
  [[nodiscard]] const Mat3& free_inertia() const { return free_inertia_; }
  [[nodiscard]] Vec3 centre_of_mass() const { return centre_of_mass_; }

 private:
  /// L or its inverse, in blocks: (linear, 0) over (mixed, angular).
  struct Triangular {
    double scale = 0;  ///< If plain, `linear` is this times the identity, and `mixed` is 0.
    Mat3 linear, mixed, angular;
  };

  [[nodiscard, gnu::always_inline]] Vec6 map(const Vec6& v, const Triangular& m,
                                             bool transpose) const {
    const Vec3 linear = linear_part(v);
    const Vec3 angular = angular_part(v);
    const Vec3 turned = transpose ? unrotate(m.angular, angular) : m.angular * angular;
    if (plain_) return join(linear * m.scale, turned);
    return transpose ? join(unrotate(m.linear, linear) + unrotate(m.mixed, angular), turned)
                     : join(m.linear * linear, m.mixed * linear + turned);
  }
  void factor(const std::array<Vec6, 6>& matrix);
  void set_weight_rows(const Model& model);

  bool balanced_ = true;
  bool plain_ = true;  ///< Balanced, and with no sliding weight.
  Triangular root_;
  Triangular inverse_root_;
  Mat3 free_inertia_;
  Vec3 centre_of_mass_;
  std::array<WheelTerms, max_wheels> wheels_{};
  std::array<RowMap, max_wheels + 1> row_maps_{};
  std::array<WeightRow, max_weights> weight_rows_{};
};

/// A wheel's mass where it now stands.
MassProperties wheel_mass(const Model& model, std::size_t wheel, double angle);

}  // namespace pitwall

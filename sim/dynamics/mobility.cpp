#include "sim/dynamics/mobility.hpp"

namespace pitwall {

MassProperties wheel_mass(const Model& model, std::size_t wheel, double angle) {
  const Wheel& hinged = model.wheels[wheel];
  return model.balanced ? hinged.mass : wheel_turn(hinged, angle) * hinged.mass;
}

void Mobility::set_mass(const Model& model, std::span<const WheelState> wheels) {
  std::array<Vec6, 6> matrix{};
  MassProperties whole = model.primary;
  for (std::size_t w = 0; w < wheels.size(); ++w) {
    const MassProperties mass = wheel_mass(model, w, wheels[w].angle);
    whole = whole + mass;
    const Vec3 axis = model.wheels[w].axis;
    const Vec3 orbit = model.balanced ? Vec3{} : cross(axis, mass.centre - model.wheels[w].anchor);
    const Vec3 momentum = orbit * mass.mass;
    const double inertia = dot(axis, mass.inertia * axis) + dot(orbit, momentum);
    const Vec6 joining = join(momentum, cross(mass.centre, momentum) + mass.inertia * axis);
    wheels_[w].root_inertia = std::sqrt(inertia);
    for (std::size_t i = 0; i < 6; ++i) {
      wheels_[w].coupling[i] = joining[i] / inertia;
      for (std::size_t j = 0; j < 6; ++j) matrix[i][j] -= wheels_[w].coupling[i] * joining[j];
    }
  }
  centre_of_mass_ = model.balanced ? Vec3{} : whole.centre;
  for (std::size_t i = 0; i < 6; ++i) {
    Vec6 unit{};
    unit[i] = 1;
    const Vec3 spin = angular_part(unit);
    const Vec3 momentum = (linear_part(unit) + cross(spin, centre_of_mass_)) * whole.mass;
    const Vec6 column = join(momentum, cross(centre_of_mass_, momentum) + whole.inertia * spin);
    for (std::size_t j = 0; j < 6; ++j) matrix[i][j] += column[j];
  }
  free_inertia_ = {angular_part(matrix[3]), angular_part(matrix[4]), angular_part(matrix[5])};
  factor(matrix);
}

void Mobility::factor(const std::array<Vec6, 6>& matrix) {
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = matrix[i][j];
      for (std::size_t k = 0; k < j; ++k) rest -= lower_[i][k] * lower_[j][k];
      // Rounding can leave a needle with no inertia about its length.
      lower_[i][j] = j < i ? rest * inverse_diagonal_[j]
                           : std::sqrt(std::max({rest, 1e-12 * matrix[i][i], 1e-24}));
    }
    inverse_diagonal_[i] = 1 / lower_[i][i];
  }
}

void Mobility::set_row_maps(const Model& model, bool frozen) {
  std::fill_n(row_maps_.begin(), model.wheels.size() + 1, RowMap{});
  if (frozen) return;
  std::array<Vec6, 6> plain{};
  for (std::size_t k = 0; k < 6; ++k) {
    plain[k][k] = 1;
    plain[k] = unit_impulse(plain[k]);
    for (std::size_t i = 0; i < 6; ++i)
      row_maps_[0].columns[k].lane[i] = static_cast<float>(plain[k][i]);
  }
  for (std::size_t w = 0; w < model.wheels.size(); ++w) {
    const Wheel& wheel = model.wheels[w];
    const Vec6 about_hinge = join(cross(wheel.anchor, wheel.axis), wheel.axis);
    const Vec6 reaction = unit_impulse(wheels_[w].coupling);
    RowMap& map = row_maps_[w + 1];
    for (std::size_t k = 0; k < 6; ++k) {
      for (std::size_t i = 0; i < 6; ++i) {
        map.columns[k].lane[i] = static_cast<float>(plain[k][i] - about_hinge[k] * reaction[i]);
      }
      map.columns[k].lane[6] = static_cast<float>(about_hinge[k] / wheels_[w].root_inertia);
      map.hinge[k] = static_cast<float>(-reaction[k]);
    }
    map.hinge[6] = static_cast<float>(1 / wheels_[w].root_inertia);
  }
}

Vec6 Mobility::unit_velocity(const Vec6& velocity) const {
  Vec6 unit{};
  for (std::size_t j = 0; j < 6; ++j) {
    for (std::size_t i = 0; i <= j; ++i) unit[i] += lower_[j][i] * velocity[j];
  }
  return unit;
}

Vec6 Mobility::velocity_of(const Vec6& unit) const {
  Vec6 velocity = unit;
  for (std::size_t j = 6; j-- > 0;) {
    velocity[j] *= inverse_diagonal_[j];
    for (std::size_t i = 0; i < j; ++i) velocity[i] -= lower_[j][i] * velocity[j];
  }
  return velocity;
}

Vec6 Mobility::unit_impulse(const Vec6& impulse) const {
  Vec6 unit = impulse;
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j < i; ++j) unit[i] -= lower_[i][j] * unit[j];
    unit[i] *= inverse_diagonal_[i];
  }
  return unit;
}

Vec6 Mobility::impulse_of(const Vec6& unit) const {
  Vec6 impulse{};
  for (std::size_t i = 0; i < 6; ++i) impulse[i] = dot(lower_[i], unit);
  return impulse;
}

}  // namespace pitwall

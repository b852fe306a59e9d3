#include "sim/dynamics/inverse_mass.hpp"

namespace pitwall {
namespace {

RowMap::Row map_column(const Vec6& body, double wheel) {
  const auto at = [&](std::size_t i) { return static_cast<float>(body[i]); };
  return {Four{at(0), at(1), at(2), at(3)}, Four{at(4), at(5), static_cast<float>(wheel), 0}};
}

}  // namespace

MassProperties wheel_mass(const Model& model, std::size_t wheel, double angle) {
  const Wheel& hinged = model.wheels[wheel];
  return model.balanced ? hinged.mass : wheel_turn(hinged, angle) * hinged.mass;
}

void InverseMass::set_mass(const Model& model, std::span<const WheelState> wheels,
                           Weights weights) {
  std::array<Vec6, 6> matrix{};
  MassProperties whole = model.primary;
  balanced_ = model.balanced;
  for (std::size_t w = 0; w < wheels.size(); ++w) {
    const MassProperties mass = wheel_mass(model, w, wheels[w].angle);
    whole = whole + mass;
    const Vec3 axis = model.wheels[w].axis;
    const Vec3 orbit = model.balanced ? Vec3{} : cross(axis, mass.centre - model.wheels[w].anchor);
    const Vec3 momentum = orbit * mass.mass;
    const double inertia = dot(axis, mass.inertia * axis) + dot(orbit, momentum);
    const Vec6 joining = balanced_
                             ? join({}, axis * inertia)
                             : join(momentum, cross(mass.centre, momentum) + mass.inertia * axis);
    wheels_[w].axial_inertia = axis * inertia;
    wheels_[w].root_inertia = std::sqrt(inertia);
    wheels_[w].per_root_inertia = 1 / wheels_[w].root_inertia;
    for (std::size_t i = 0; i < 6; ++i) {
      wheels_[w].coupling[i] = joining[i] / inertia;
      for (std::size_t j = 0; j < 6; ++j) matrix[i][j] -= wheels_[w].coupling[i] * joining[j];
    }
    const Vec6& coupling = wheels_[w].coupling;
    wheels_[w].lopsided =
        balanced_ ? Vec6{} : join(linear_part(coupling), angular_part(coupling) - axis);
  }
  for (const Weight& weight : model.weights) whole = whole + weight.mass;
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
  const bool slides = weights == Weights::sliding && !model.weights.empty();
  plain_ = balanced_ && !slides;
  for (std::size_t w = 0; slides && w < model.weights.size(); ++w) {
    const auto [force, torque] = model.weights[w].push();
    const Vec6 push = join(force, torque);
    for (std::size_t i = 0; i < 6; ++i) {
      for (std::size_t j = 0; j < 6; ++j) {
        matrix[i][j] -= model.weights[w].mass.mass * push[i] * push[j];
      }
    }
  }
  factor(matrix);
}

void InverseMass::factor(const std::array<Vec6, 6>& matrix) {
  std::array<Vec6, 6> lower{};
  std::array<Vec6, 6> inverse{};
  for (std::size_t i = 0; i < 6; ++i) {
    for (std::size_t j = 0; j <= i; ++j) {
      double rest = matrix[i][j];
      for (std::size_t k = 0; k < j; ++k) rest -= lower[i][k] * lower[j][k];
      // Rounding can leave a needle with no inertia about its length.
      lower[i][j] =
          j < i ? rest * inverse[j][j] : std::sqrt(std::max({rest, 1e-12 * matrix[i][i], 1e-24}));
    }
    inverse[i][i] = 1 / lower[i][i];
    for (std::size_t j = 0; j < i; ++j) {
      for (std::size_t k = j; k < i; ++k) inverse[i][j] -= lower[i][k] * inverse[k][j];
      inverse[i][j] *= inverse[i][i];
    }
  }
  const auto in_blocks = [](const std::array<Vec6, 6>& rows) {
    const auto block = [&](std::size_t first, auto part) {
      return transposed({part(rows[first]), part(rows[first + 1]), part(rows[first + 2])});
    };
    return Triangular{rows[0][0], block(0, linear_part), block(3, linear_part),
                      block(3, angular_part)};
  };
  root_ = in_blocks(lower);
  inverse_root_ = in_blocks(inverse);
}

void InverseMass::set_row_maps(const Model& model, bool frozen) {
  std::fill_n(row_maps_.begin(), model.wheels.size() + 1, RowMap{});
  if (frozen) return;
  std::array<Vec6, 6> plain{};
  for (std::size_t k = 0; k < 6; ++k) {
    plain[k][k] = 1;
    plain[k] = unit_impulse(plain[k]);
    row_maps_[0].columns[k] = map_column(plain[k], 0);
  }
  for (std::size_t w = 0; w < model.wheels.size(); ++w) {
    const Wheel& wheel = model.wheels[w];
    const Vec6 about_hinge = join(cross(wheel.anchor, wheel.axis), wheel.axis);
    Vec6 reaction = unit_impulse(wheels_[w].coupling);
    for (double& part : reaction) part = -part;
    RowMap& map = row_maps_[w + 1];
    for (std::size_t k = 0; k < 6; ++k) {
      Vec6 column = plain[k];
      for (std::size_t i = 0; i < 6; ++i) column[i] += about_hinge[k] * reaction[i];
      map.columns[k] = map_column(column, about_hinge[k] * wheels_[w].per_root_inertia);
    }
    map.hinge = map_column(reaction, wheels_[w].per_root_inertia);
  }
  if (!model.weights.empty()) set_weight_rows(model);
}

void InverseMass::set_weight_rows(const Model& model) {
  SmallList<Vec6, max_weights> rows;
  for (const Weight& weight : model.weights) {
    const auto [force, torque] = weight.push();
    rows.push_back(unit_impulse(join(force, torque)));
  }
  for (std::size_t w = 0; w < rows.size(); ++w) {
    weight_rows_[w] = {map_column(rows[w], 0), 1 / model.weights[w].mass.mass};
    for (const Vec6& other : rows) weight_rows_[w].response += std::abs(dot(rows[w], other));
  }
}

}  // namespace pitwall

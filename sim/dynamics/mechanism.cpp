#include "sim/dynamics/mechanism.hpp"

#include "sim/collision/physics_settings.hpp"
#include "sim/dynamics/work.hpp"

namespace pitwall {
namespace {

constexpr double unbounded = 1e300;
constexpr double projected = 1e-9;  // m or rad
constexpr double aligned = 1e-6;    // m or rad

}  // namespace

double Mechanism::Row::violation(double value) const {
  const double error = value - target;
  if (kind == Kind::lower_limit) return std::min(error, 0.0);
  return kind == Kind::upper_limit ? std::max(error, 0.0) : error;
}

double Mechanism::horizon(std::span<const Articulation> articulations) const {
  double rate = tension_rate_ / physics.max_shake;
  for (const int member : members_) {
    rate = std::max(rate, length(articulations[member].movement.spin) / physics.slice_turn);
  }
  return rate > 0 ? 1 / rate : unbounded;
}

int Mechanism::unpaid_work() const {
  const auto [solves, products] = system_.tally();
  return static_cast<int>(solves * joints_.size() * physics.joint_solve_work +
                          products / physics.products_per_work);
}

bool Mechanism::is_thrifty(std::span<const Articulation> articulations) const {
  int work_left = 0;
  for (const int member : members_) work_left += articulations[member].work_left;
  return work_left <= unpaid_work();
}

void Mechanism::measure_all(std::span<const Articulation> articulations,
                            std::vector<JointMeasure>& measures) const {
  measures.clear();
  for (const Joint& joint : joints_) measures.push_back(measure(joint, articulations));
}

void Mechanism::build_matrix(std::span<const Articulation> articulations) {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    for (std::size_t side = 0; side < 2; ++side) {
      if (row.member[side] == none) continue;
      const Articulation& articulation = articulations[members_[row.member[side]]];
      const Vec6& push = start_[row.joint].axes[row.axis].push[side];
      row.unit[side] = articulation.frozen ? Vec6{}
                                           : articulation.inverse_mass.unit_impulse(join(
                                                 unrotate(articulation.axes, linear_part(push)),
                                                 unrotate(articulation.axes, angular_part(push))));
    }
    for (std::size_t j = system_.first_column(i); j <= i; ++j) {
      double sum = 0;
      for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t other = 0; other < 2; ++other) {
          if (row.member[side] != none && row.member[side] == rows_[j].member[other]) {
            sum += dot(row.unit[side], rows_[j].unit[other]);
          }
        }
      }
      system_.entry(i, j) = sum;
    }
    row.applied = 0;
    row.curve = 0;
    system_.row(i).least = row.kind == Kind::lower_limit ? 0 : -unbounded;
    system_.row(i).most = row.kind == Kind::upper_limit ? 0 : unbounded;
  }
}

void Mechanism::begin(std::span<const Articulation> articulations, Half half, double step) {
  step_ = step;
  measure_all(articulations, start_);
  build_matrix(articulations);
  const double regularisation =
      has_loop_ && half == Half::first ? physics.loop_regularisation : physics.joint_regularisation;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    const double value = start_[row.joint].axes[row.axis].value;
    row.softness = system_.entry(i, i) * regularisation;
    if (row.kind == Kind::motor) {
      row.bias = -row.target;
      system_.row(i).most = row.max_force * step / 2;
      system_.row(i).least = -system_.row(i).most;
    } else if (row.rigid()) {
      // Only the room left before a limit: an error from before is for `realign`, and costs no
      // energy.
      const double room = value - row.target - row.violation(value);
      row.bias = room / step * (half == Half::first ? 1 : physics.touch_rate);
    } else {
      const double time = step * (half == Half::first ? 1 : physics.spring_look_ahead) +
                          row.compliance * row.damping;
      row.bias = (value - row.target) / time;
      row.softness += 2 * row.compliance / (step * time);
    }
    system_.entry(i, i) += row.softness;
  }
  system_.restart();
  impulses_.assign(members_.size(), {});
}

void Mechanism::read_velocities(std::span<const Articulation> articulations) {
  for (std::size_t m = 0; m < members_.size(); ++m) {
    const Articulation& articulation = articulations[members_[m]];
    velocities_[m] =
        articulation.inverse_mass.unit_velocity(articulation.local_velocity(articulation.axes));
  }
}

double Mechanism::along(const Row& row, const std::vector<Vec6>& by_member) const {
  double sum = 0;
  for (std::size_t side = 0; side < 2; ++side) {
    if (row.member[side] != none) sum += dot(row.unit[side], by_member[row.member[side]]);
  }
  return sum;
}

void Mechanism::take_solution() {
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    Row& row = rows_[i];
    row.applied = system_.row(i).solution;
    for (std::size_t side = 0; side < 2; ++side) {
      if (row.member[side] == none) continue;
      for (std::size_t k = 0; k < 6; ++k)
        impulses_[row.member[side]][k] += row.unit[side][k] * row.applied;
    }
  }
}

void Mechanism::solve(std::span<Articulation> articulations) {
  // Back to the velocities without the joints' impulses, which are then found anew.
  read_velocities(articulations);
  for (std::size_t m = 0; m < members_.size(); ++m) {
    for (std::size_t k = 0; k < 6; ++k) velocities_[m][k] -= impulses_[m][k];
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    system_.row(i).constant = along(rows_[i], velocities_) + rows_[i].bias + rows_[i].curve;
  }
  system_.solve(is_thrifty(articulations) ? physics.thrifty_releasing_rounds
                                          : physics.releasing_rounds);
  earlier_impulses_ = impulses_;
  impulses_.assign(members_.size(), {});
  take_solution();
  for (std::size_t m = 0; m < members_.size(); ++m) {
    Vec6 change{};
    for (std::size_t k = 0; k < 6; ++k) change[k] = impulses_[m][k] - earlier_impulses_[m][k];
    Articulation& articulation = articulations[members_[m]];
    articulation.add_unit_velocity(articulation.axes, change);
  }
}

void Mechanism::save(std::span<const Articulation> articulations,
                     std::vector<Movement>& movements) const {
  for (std::size_t m = 0; m < members_.size(); ++m)
    movements[m] = articulations[members_[m]].movement;
}

void Mechanism::restore(std::span<Articulation> articulations,
                        const std::vector<Movement>& movements) const {
  for (std::size_t m = 0; m < members_.size(); ++m) {
    Articulation& articulation = articulations[members_[m]];
    articulation.movement = movements[m];
    articulation.axes = matrix_of(articulation.movement.rotation);
  }
}

void Mechanism::project(std::span<Articulation> articulations) {
  const auto drift_all = [&] {
    for (const int member : members_) drift(articulations[member], step_);
  };
  double last_miss = unbounded;
  double most_energy = unbounded;
  for (int round = 1;; ++round) {
    save(articulations, launch_);
    read_velocities(articulations);
    double energy = 0;
    for (const Vec6& velocity : velocities_) energy += dot(velocity, velocity);
    if (round == 1 && has_loop_) most_energy = energy * physics.projection_energy;
    drift_all();
    measure_all(articulations, end_);
    double miss = 0;
    for (Row& row : rows_) {
      const double moved =
          end_[row.joint].axes[row.axis].value - start_[row.joint].axes[row.axis].value;
      const double curve = moved / step_ - along(row, velocities_);
      miss = std::max(miss, std::abs(curve - row.curve) * step_);
      row.curve = curve;
    }
    // The miss may grow once, as it passes from positions to angles.
    if (energy > most_energy || (round > 2 && !(miss < last_miss))) {
      restore(articulations, last_launch_);
      drift_all();
      break;
    }
    const int rounds =
        is_thrifty(articulations) ? physics.thrifty_projections : physics.max_projections;
    if (miss < projected || round >= rounds) break;
    last_miss = miss;
    restore(articulations, launch_);
    launch_.swap(last_launch_);
    solve(articulations);
  }
}

/// A force F that pulls at an arm r is a spring of stiffness F r against the body's turning.
void Mechanism::note_tension(std::span<const Articulation> articulations) {
  shake_.assign(members_.size(), 0);
  // The rows are in the order of their joints.
  for (auto row = rows_.begin(); row != rows_.end();) {
    const Row& first = *row;
    double pull = 0;
    for (; row != rows_.end() && row->joint == first.joint; ++row) {
      if (row->axis < 3) pull += std::abs(row->applied) * 2 / step_;
    }
    for (std::size_t side = 0; side < 2; ++side) {
      if (first.member[side] == none) continue;
      const Articulation& articulation = articulations[members_[first.member[side]]];
      const Vec3 arm = unrotate(articulation.axes, start_[first.joint].arms[side]);
      const Vec3 along_arm = normalized(arm);
      const Vec3 across_arm = perpendicular(along_arm);
      double give = 0;
      for (const Vec3 axis : {across_arm, cross(along_arm, across_arm)}) {
        const Vec6 unit = articulation.inverse_mass.unit_impulse(join({}, axis));
        give = std::max(give, dot(unit, unit));
      }
      shake_[first.member[side]] += pull * length(arm) * give;
    }
  }
  tension_rate_ = std::sqrt(std::ranges::max(shake_));
}

double Mechanism::misalignment(const std::vector<JointMeasure>& measures) {
  double sum = 0;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    if (!row.rigid() || system_.entry(i, i) <= 0) continue;
    sum += squared(row.violation(measures[row.joint].axes[row.axis].value)) / system_.entry(i, i);
  }
  return sum;
}

/// One damped least-squares step, kept only if it helps: joints that contradict each other settle
/// on a compromise.
void Mechanism::realign(std::span<Articulation> articulations) {
  build_matrix(articulations);
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const Row& row = rows_[i];
    system_.entry(i, i) *= 1 + 1e-5;
    system_.row(i).constant = start_[row.joint].axes[row.axis].value - row.target;
    if (!row.rigid()) system_.row(i) = {};
  }
  system_.restart();
  system_.solve(is_thrifty(articulations) ? physics.thrifty_releasing_rounds
                                          : physics.releasing_rounds);
  impulses_.assign(members_.size(), {});
  take_solution();
  double excess = 1;
  for (std::size_t m = 0; m < members_.size(); ++m) {
    const Vec6 move = velocities_[m] =
        articulations[members_[m]].inverse_mass.velocity_of(impulses_[m]);
    excess = std::max({excess, length(angular_part(move)) / physics.realign_turn,
                       length(linear_part(move)) / (physics.push_out_speed * step_)});
  }
  const double before = misalignment(start_);
  save(articulations, launch_);
  for (int attempt = 0; attempt < 4; ++attempt, excess *= 3) {
    for (std::size_t m = 0; m < members_.size(); ++m) {
      Articulation& articulation = articulations[members_[m]];
      if (articulation.frozen) continue;
      Movement& movement = articulation.movement;
      const Vec3 spin = unrotate(articulation.axes, movement.spin);
      movement.position += articulation.axes * linear_part(velocities_[m]) / excess;
      movement.rotation =
          normalized(movement.rotation * rotation_by(angular_part(velocities_[m]) / excess));
      articulation.axes = matrix_of(movement.rotation);
      movement.spin = articulation.axes * spin;
    }
    measure_all(articulations, end_);
    if (misalignment(end_) < before) return;
    restore(articulations, launch_);
  }
}

void Mechanism::end_step(std::span<Articulation> articulations) {
  note_tension(articulations);
  const auto out_of_joint = [&](const Row& row) {
    return row.rigid() && std::abs(row.violation(start_[row.joint].axes[row.axis].value)) > aligned;
  };
  const bool moves = std::ranges::any_of(rows_, out_of_joint);
  if (moves) realign(articulations);
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    if (moves || joints_[i].chart == AngleChart::no_twist) {
      track_angles(joints_[i], articulations);
    } else {
      keep_angles(joints_[i], start_[i]);
    }
  }
}

void Mechanism::charge_members(std::span<Articulation> articulations, StepCounters& counters) {
  counters.joint_solves += system_.tally().solves * joints_.size();
  const int each = unpaid_work() / static_cast<int>(members_.size());
  for (const int member : members_) charge(articulations[member], each, counters);
  system_.clear_tally();
}

}  // namespace pitwall

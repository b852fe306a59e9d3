#include <map>
#include <utility>

#include "sim/dynamics/mechanism.hpp"

namespace pitwall {

std::vector<Mechanism> group_joints(std::vector<Joint> joints) {
  std::map<int, std::vector<std::size_t>> unvisited;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i].index = i;
    for (const JointEnd& end : joints[i].ends) {
      if (end.articulation != none) unvisited[end.articulation].push_back(i);
    }
  }
  std::vector<Mechanism> mechanisms;
  std::vector<bool> taken(joints.size());
  for (std::size_t seed = 0; seed < joints.size(); ++seed) {
    if (taken[seed]) continue;
    taken[seed] = true;
    // Breadth first and then reversed, which keeps the matrix narrow.
    std::vector<Joint> linked{joints[seed]};
    for (std::size_t i = 0; i < linked.size(); ++i) {
      for (const JointEnd end : std::array(linked[i].ends)) {
        for (const std::size_t next : std::exchange(unvisited[end.articulation], {})) {
          if (!taken[next]) linked.push_back(joints[next]);
          taken[next] = true;
        }
      }
    }
    std::ranges::reverse(linked);
    mechanisms.emplace_back(std::move(linked));
  }
  return mechanisms;
}

Mechanism::Mechanism(std::vector<Joint> joints) : joints_(std::move(joints)) {
  for (std::size_t i = 0; i < joints_.size(); ++i) {
    for (const JointEnd& end : joints_[i].ends) {
      if (end.articulation != none && std::ranges::count(members_, end.articulation) == 0) {
        members_.push_back(end.articulation);
      }
    }
    add_rows(i);
  }
  is_grounded_ = std::ranges::any_of(joints_, [](const Joint& joint) {
    return joint.ends[0].articulation == none || joint.ends[1].articulation == none;
  });
  has_loop_ = joints_.size() >= members_.size() + (is_grounded_ ? 1 : 0);
  std::vector<std::size_t> first_row(members_.size(), rows_.size());
  std::vector<std::size_t> first_columns;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    first_columns.push_back(i);
    for (std::size_t side = 0; side < 2; ++side) {
      const int articulation = joints_[rows_[i].joint].ends[side].articulation;
      if (articulation == none) continue;
      const auto member =
          static_cast<int>(std::ranges::find(members_, articulation) - members_.begin());
      rows_[i].member[side] = member;
      first_row[member] = std::min(first_row[member], i);
      first_columns[i] = std::min(first_columns[i], first_row[member]);
    }
  }
  system_.set_shape(first_columns);
  start_.reserve(joints_.size());
  end_.reserve(joints_.size());
  impulses_.reserve(members_.size());
  earlier_impulses_.reserve(members_.size());
  shake_.reserve(members_.size());
  velocities_.resize(members_.size());
  launch_.resize(members_.size());
  last_launch_.resize(members_.size());
}

void Mechanism::add_rows(std::size_t joint) {
  for (std::size_t i = 0; i < 6; ++i) {
    const AxisSpec& axis = joints_[joint].axes[i];
    if (axis.locked || (axis.min && axis.min == axis.max)) {
      rows_.push_back(
          {joint, i, Kind::hold, axis.min.value_or(0), axis.locked ? 0 : axis.compliance});
    } else {
      if (axis.min) rows_.push_back({joint, i, Kind::lower_limit, *axis.min, axis.compliance});
      if (axis.max) rows_.push_back({joint, i, Kind::upper_limit, *axis.max, axis.compliance});
    }
    if (const auto* spring = std::get_if<SpringDrive>(&axis.drive)) {
      // Two rigid rows cannot both win, and a hard limit must.
      const bool yields = spring->compliance == 0 && axis.compliance == 0;
      const double target =
          yields ? std::clamp(spring->target, axis.min.value_or(-1e300), axis.max.value_or(1e300))
                 : spring->target;
      rows_.push_back({joint, i, Kind::hold, target, spring->compliance, spring->damping});
    } else if (const auto* motor = std::get_if<MotorDrive>(&axis.drive)) {
      rows_.push_back({joint, i, Kind::motor, motor->velocity, 0, 0, motor->max_force});
    }
    if (axis.drive.index() != 0) rows_.back().is_drive = true;
  }
}

void Mechanism::command(std::size_t joint_index, std::size_t axis, double target) {
  for (Row& row : rows_) {
    if (row.is_drive && row.axis == axis && joints_[row.joint].index == joint_index)
      row.target = target;
  }
}

}  // namespace pitwall

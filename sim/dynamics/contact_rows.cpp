#include "sim/dynamics/contact_rows.hpp"

#include "sim/collision/sweep.hpp"

namespace pitwall {
namespace {

/// One side of a manifold, which turns forces given in side a's frame into its half of a row.
class RowSide {
 public:
  RowSide(const Mobility::RowMap& map, int lane, int first)
      : map_(map), lane_(lane), first_(first) {}

  void write_force(LaneRow& row, Vec3 force, Vec3 point) const {
    const Vec3 torque = cross(point, force);
    put(row, sum(0, 0, force) + sum(3, 0, torque), sum(0, 4, force) + sum(3, 4, torque));
  }

  void write_torque(LaneRow& row, Vec3 torque) const {
    put(row, sum(3, 0, torque), sum(3, 4, torque));
  }

 private:
  using Four = Lanes<4>::Float;

  /// Four numbers, from `first` on, of three of the map's columns times `amount`.
  [[nodiscard]] Four sum(std::size_t column, int first, Vec3 amount) const {
    return Lanes<4>::load(map_.columns[column], first) * static_cast<float>(amount.x) +
           Lanes<4>::load(map_.columns[column + 1], first) * static_cast<float>(amount.y) +
           Lanes<4>::load(map_.columns[column + 2], first) * static_cast<float>(amount.z);
  }

  void put(LaneRow& row, Four low, Four high) const {
    for (int i = 0; i < 4; ++i) row.at[first_ + i].lane[lane_] = low[i];
    for (int i = 4; i < side_size; ++i) row.at[first_ + i].lane[lane_] = high[i - 4];
  }

  const Mobility::RowMap& map_;
  int lane_;
  int first_;
};

/// The middle of the points that touch. One that is still in the air has no say.
Vec3 centre_of(const Patch& patch) {
  const double least = patch.gap();
  Vec3 sum;
  double weights = 0;
  for (const PatchPoint& point : patch.points) {
    const double weight = std::clamp(2 - (point.gap - least) / seam_height, 0.0, 1.0);
    sum += point.position * weight;
    weights += weight;
  }
  return sum / weights;
}

void fill_hinge(ContactBatch& batch, int lane, const Manifold& manifold, const Assembly& owner,
                int wheel) {
  const WheelDrive& drive = owner.drives[wheel];
  const auto& row = owner.mobility.row_map(wheel).hinge;
  for (int i = 0; i < side_size; ++i) {
    batch.hinge.at[i].lane[lane] = row[i] * static_cast<float>(drive.forward);
  }
  batch.rolling_arm.lane[lane] = manifold.rolling_arm;
  if (!manifold.drives) return;
  batch.drive_torque.lane[lane] = static_cast<float>(drive.torque);
  batch.brake_torque.lane[lane] = static_cast<float>(drive.brake);
  batch.top_rate.lane[lane] = static_cast<float>(drive.top_rate);
}

void fill_other_side(ContactBatch& batch, int lane, const Manifold& manifold,
                     std::span<const Assembly> assemblies, Vec3 centre,
                     const std::array<Vec3, 2>& tangents) {
  const Patch& patch = manifold.patch;
  const Assembly& other = assemblies[manifold.key.other];
  const int wheel = other.model->colliders[manifold.key.other_collider].wheel;
  const RowSide side(other.mobility.row_map(wheel), lane, side_size);
  const Frame to_other = to_local(other.frame(), assemblies[manifold.owner].frame());
  const Vec3 normal = to_other.axes * -patch.normal;
  for (std::size_t i = 0; i < patch.points.size(); ++i) {
    side.write_force(batch.normal[i], normal, to_other * (patch.points[i].position + patch.shift));
  }
  for (std::size_t i = 0; i < 2; ++i) {
    side.write_force(batch.tangent[i], to_other.axes * -tangents[i],
                     to_other * (centre + patch.shift));
  }
  side.write_torque(batch.twist, normal);
}

}  // namespace

std::array<Vec3, 2> fill_lane(ContactBatch& batch, int lane, const Manifold& manifold,
                              std::span<const Assembly> assemblies, Vec3 gravity, float step) {
  const Assembly& owner = assemblies[manifold.owner];
  const Patch& patch = manifold.patch;
  const float half_step = step / 2;
  const int wheel = owner.model->colliders[manifold.key.collider].wheel;
  if (wheel != none) fill_hinge(batch, lane, manifold, owner, wheel);
  batch.carried.hinge.lane[lane] = manifold.carried.hinge * half_step;
  if (patch.points.empty()) return {};

  const RowSide side(owner.mobility.row_map(wheel), lane, 0);
  const Vec3 centre = centre_of(patch);
  const double fall = manifold.key.other == none ? -dot(gravity, owner.axes * patch.normal) : 0;
  for (std::size_t i = 0; i < patch.points.size(); ++i) {
    const PatchPoint& point = patch.points[i];
    side.write_force(batch.normal[i], patch.normal, point.position);
    batch.gap[i].lane[lane] = static_cast<float>(point.gap);
    batch.approach[i].lane[lane] = manifold.approach[i];
    // It lands faster than it starts, by what it gains in falling through the gap.
    const double landing = squared(manifold.approach[i]) + 2 * fall * std::max(point.gap, 0.0);
    batch.rebound[i].lane[lane] =
        manifold.restitution * static_cast<float>(std::sqrt(std::max(landing, 0.0)));
    batch.twist_arm[i].lane[lane] =
        static_cast<float>(length(across(point.position - centre, patch.normal)));
    batch.carried.normal[i].lane[lane] = manifold.carried.normal[i] * half_step;
  }
  const Vec3 first_tangent = perpendicular(patch.normal);
  const std::array<Vec3, 2> tangents{first_tangent, cross(patch.normal, first_tangent)};
  for (std::size_t i = 0; i < 2; ++i) {
    side.write_force(batch.tangent[i], tangents[i], centre);
    batch.carried.tangent[i].lane[lane] =
        static_cast<float>(dot(manifold.carried.friction, tangents[i])) * half_step;
  }
  side.write_torque(batch.twist, patch.normal);
  batch.carried.twist.lane[lane] = manifold.carried.twist * half_step;
  batch.points.lane[lane] = static_cast<float>(patch.points.size());
  batch.friction.lane[lane] = manifold.friction;
  batch.many_points = batch.many_points || patch.points.size() > 2;
  if (manifold.key.other != none) {
    fill_other_side(batch, lane, manifold, assemblies, centre, tangents);
  }
  return tangents;
}

void read_lane(const ContactBatch& batch, int lane, const std::array<Vec3, 2>& tangents, float step,
               Manifold& manifold) {
  // Adding 0 gives a zero one sign, whatever the other lanes made the kernel do.
  const auto force = [&](const Column& impulse) { return impulse.lane[lane] / step + 0.0F; };
  ContactForces& solved = manifold.solved;
  for (std::size_t i = 0; i < manifold.patch.points.size(); ++i) {
    solved.normal[i] = force(batch.total.normal[i]) + force(batch.bounce[i]);
    manifold.patch.points[i].gap = batch.gap[i].lane[lane] + 0.0F;
    if (manifold.approach[i] > physics_constant("PHYSICS_IMPACT_SPEED")) {
      const double leaving = batch.bounce[i].lane[lane] > 0 ? batch.rebound[i].lane[lane] : 0;
      manifold.impact_energy +=
          std::max(0.0, solved.normal[i] * (manifold.approach[i] - leaving) * step / 2);
    }
  }
  solved.friction =
      tangents[0] * force(batch.total.tangent[0]) + tangents[1] * force(batch.total.tangent[1]);
  solved.twist = force(batch.total.twist);
  solved.hinge = force(batch.total.hinge);
}

}  // namespace pitwall

#include "sim/dynamics/zone_contacts.hpp"

#include "sim/dynamics/work.hpp"

namespace pitwall {

void ZoneContacts::list(std::span<ContactBatch> batches, std::span<Articulation> articulations) {
  if (!zones_->changes_floor()) return;
  lanes_.clear();
  for (ContactBatch& batch : batches) {
    for (int lane = 0; lane < batch.lanes; ++lane) {
      const Manifold& manifold = *batch.manifold[lane];
      Articulation& owner = articulations[manifold.owner];
      if (owner.floor_zones == 0 || manifold.key.other != none || manifold.count == 0) continue;
      lanes_.push_back({&batch, lane, &owner});
    }
  }
}

void ZoneContacts::locate(StepCounters& counters) {
  for (auto& [batch, lane, owner, floor_velocity] : lanes_) {
    if ((batch->running >> lane & 1U) == 0) continue;
    const Manifold& manifold = *batch->manifold[lane];
    Vec3 sum;
    for (int i = 0; i < manifold.count; ++i) sum += widened(lane_of(batch->position[i], lane));
    const Vec3 midway =
        owner->frame() * (sum / manifold.count) + owner->movement.velocity * (owner->path.step / 2);
    const Vec3 normal = owner->axes * widened(lane_of(batch->normal_axis, lane));
    int tests = 0;
    const ZoneField::Floor floor = zones_->floor_at(midway, normal, owner->floor_zones, tests);
    charge(*owner, 1 + tests / physics.boxes_per_work, counters);
    batch->friction.lane[lane] = static_cast<float>(manifold.surface.friction * floor.grip);
    floor_velocity = floor.velocity;
  }
}

void ZoneContacts::convey() const {
  for (const auto& [batch, lane, owner, floor_velocity] : lanes_) {
    if ((batch->running >> lane & 1U) == 0 || floor_velocity == Vec3{}) continue;
    const Vec3 velocity = unrotate(owner->axes, floor_velocity);
    for (int i = 0; i < 2; ++i) {
      const Vec3 tangent = widened(lane_of(batch->tangent_axis[i], lane));
      batch->tangent_bias[i].lane[lane] -= static_cast<float>(dot(tangent, velocity));
    }
  }
}

}  // namespace pitwall

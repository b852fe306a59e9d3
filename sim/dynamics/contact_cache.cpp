#include "sim/dynamics/contact_cache.hpp"

namespace pitwall {
namespace {

/// A surface may pass from one fixed body to the next, so all the static geometry is one.
bool same_pair(ContactKey a, ContactKey b) {
  return a.collider == b.collider && a.other == b.other &&
         (a.other == none || a.other_collider == b.other_collider);
}

void hand_over(const ContactRecord& record, Manifold& match) {
  match.warm_start.hinge += record.warm_start.hinge;
  if (match.count == 0) return;
  for (int i = 0; i < record.count; ++i) {
    const Float3 place = match.collider_centre + record.points[i].offset;
    const auto distance_to = [&](int j) {
      const Float3 apart = match.points[j].position - place;
      return dot(apart, apart);
    };
    int nearest = 0;
    float least = distance_to(0);
    for (int j = 1; j < match.count; ++j) {
      const float distance = distance_to(j);
      nearest = distance < least ? j : nearest;
      least = std::min(least, distance);
    }
    match.warm_start.normal[nearest] += record.warm_start.normal[i];
  }
  match.warm_start.grip.friction = match.warm_start.grip.friction + record.warm_start.grip.friction;
  match.warm_start.grip.twist += record.warm_start.grip.twist;
}

}  // namespace

void warm_start_from_cache(const Articulation& articulation, int owner,
                           const MemberManifolds& found) {
  for (const ContactRecord& record : articulation.contacts) {
    Manifold* match = nullptr;
    auto best = static_cast<float>(physics.warm_start_cosine);
    for (Manifold& manifold : record.key.other == none ? found.own : found.between_members) {
      if (!same_pair(manifold.key, record.key) || manifold.owner != owner) continue;
      const bool in_air = manifold.count == 0;
      if (in_air != (record.count == 0)) continue;
      if (const float alike = in_air ? 1 : dot(record.normal, manifold.facing.normal);
          alike > best) {
        match = &manifold;
        best = alike;
      }
    }
    if (match != nullptr) hand_over(record, *match);
  }
}

void cache_contact(const ContactBatch& batch, int lane, Articulation& owner) {
  const Manifold& manifold = *batch.manifold[lane];
  // Adding 0 gives a zero one sign, whatever the other lanes made the kernel do.
  const auto at = [lane](const Column& column) { return column.lane[lane] + 0.0F; };
  if (at(batch.impact_energy) > 0) {
    owner.impacts.push_back({manifold.owner, manifold.key, at(batch.impact_energy)});
  }
  const float per_step = 1 / at(batch.step);
  const Collider& collider = owner.model->colliders[manifold.key.collider];
  const Float3 centre =
      collider.turns ? narrowed(owner.collider_frame(collider).origin) : manifold.collider_centre;
  const LaneImpulses& warm = batch.warm_start;
  const auto force = [&](const Column& half_impulse) { return at(half_impulse) * (2 * per_step); };
  ContactRecord& record = owner.contacts.emplace_back();
  record.key = manifold.key;
  record.count = static_cast<std::uint8_t>(manifold.count);
  for (int i = 0; i < manifold.count; ++i) {
    record.points[i] = {lane_of(batch.position[i], lane) - centre + Float3{}, at(batch.gap[i]),
                        (at(batch.total.normal[i]) + at(batch.bounce[i])) * per_step};
    record.warm_start.normal[i] = force(warm.normal[i]);
  }
  if (!manifold.drives && !record.touches()) return owner.contacts.pop_back();
  record.normal = lane_of(batch.normal_axis, lane) + Float3{};
  const auto friction = [&](int i) {
    return lane_of(batch.tangent_axis[i], lane) * force(warm.tangent[i]);
  };
  record.warm_start.grip = {friction(0) + friction(1) + Float3{}, force(warm.twist)};
  record.warm_start.hinge = force(warm.hinge) * manifold.motor.forward + 0.0F;
}

}  // namespace pitwall

#include "sim/dynamics/contact_memory.hpp"

namespace pitwall {
namespace {

constexpr float least_alike = 0.9F;  // The cosine between an old normal and a new one.

/// A surface may pass from one fixed body to the next, so all the scenery is one.
bool same_pair(ContactKey a, ContactKey b) {
  return a.collider == b.collider && a.other == b.other &&
         (a.other == none || a.other_collider == b.other_collider);
}

void hand_over(const ContactRecord& record, Manifold& heir) {
  heir.carried.hinge += record.carried.hinge;
  if (heir.count == 0) return;
  for (int i = 0; i < record.count; ++i) {
    const Float3 place = heir.collider_centre + record.points[i].offset;
    const auto distance_to = [&](int j) {
      const Float3 apart = heir.points[j].position - place;
      return dot(apart, apart);
    };
    int nearest = 0;
    float least = distance_to(0);
    for (int j = 1; j < heir.count; ++j) {
      const float distance = distance_to(j);
      nearest = distance < least ? j : nearest;
      least = std::min(least, distance);
    }
    heir.carried.normal[nearest] += record.carried.normal[i];
  }
  heir.carried.grip.friction = heir.carried.grip.friction + record.carried.grip.friction;
  heir.carried.grip.twist += record.carried.grip.twist;
}

ContactForces no_greater(ContactForces now, const ContactForces& before) {
  const auto within = [](float value, float bound) {
    return std::clamp(value, -std::abs(bound), std::abs(bound));
  };
  for (std::size_t i = 0; i < max_manifold_points; ++i) {
    now.normal[i] = within(now.normal[i], before.normal[i]);
  }
  const double friction = squared(widened(now.grip.friction));
  if (const double bound = squared(widened(before.grip.friction)); friction > bound) {
    now.grip.friction = now.grip.friction * static_cast<float>(std::sqrt(bound / friction));
  }
  now.grip.twist = within(now.grip.twist, before.grip.twist);
  now.hinge = within(now.hinge, before.hinge);
  return now;
}

}  // namespace

void recall_forces(const Assembly& assembly, int owner, const MemberManifolds& found) {
  for (const ContactRecord& record : assembly.contacts) {
    Manifold* heir = nullptr;
    float best = least_alike;
    for (Manifold& manifold : record.key.other == none ? found.own : found.between_members) {
      if (!same_pair(manifold.key, record.key) || manifold.owner != owner) continue;
      const bool in_air = manifold.count == 0;
      if (in_air != (record.count == 0)) continue;
      if (const float alike = in_air ? 1 : dot(record.normal, manifold.facing.normal);
          alike > best) {
        heir = &manifold;
        best = alike;
      }
    }
    if (heir != nullptr) hand_over(record, *heir);
  }
}

void remember(const Manifold& manifold, bool impact, Assembly& owner) {
  if (manifold.impact_energy > 0) {
    owner.impacts.push_back({manifold.owner, manifold.key, manifold.impact_energy});
  }
  const auto turned = [axes = owner.from_step_axes](Float3 v) {
    const Four four = axes.x * v.x + axes.y * v.y + axes.z * v.z;
    return Float3{four[0], four[1], four[2]};
  };
  ContactRecord& record = owner.contacts.emplace_back();
  record.key = manifold.key;
  record.count = static_cast<std::uint8_t>(manifold.count);
  for (int i = 0; i < manifold.count; ++i) {
    const LanePoint& point = manifold.points[i];
    record.points[i] = {turned(point.position - manifold.collider_centre), point.gap,
                        manifold.solved.normal[i]};
  }
  if (!manifold.drives && !record.touches()) return owner.contacts.pop_back();
  record.normal = turned(manifold.facing.normal);
  record.carried = impact ? no_greater(manifold.solved, manifold.carried) : manifold.solved;
  record.carried.grip.friction = turned(record.carried.grip.friction);
}

}  // namespace pitwall

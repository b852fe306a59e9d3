#include "sim/dynamics/contact_memory.hpp"

namespace pitwall {
namespace {

constexpr double least_alike = 0.9;  // The cosine between an old normal and a new one.

/// A surface may pass from one fixed body to the next, so all the scenery is one.
bool same_pair(ContactKey a, ContactKey b) {
  return a.collider == b.collider && a.other == b.other &&
         (a.other == none || a.other_collider == b.other_collider);
}

void hand_over(const ContactRecord& record, const Mat3& axes, Manifold& heir) {
  heir.carried.hinge += record.carried.hinge;
  const auto& points = heir.patch.points;
  if (points.empty()) return;
  for (std::size_t i = 0; i < record.points.size(); ++i) {
    const Vec3 place = heir.collider_centre + unrotate(axes, record.points[i].offset);
    const auto distance = [&](const PatchPoint& point) { return squared(point.position - place); };
    heir.carried.normal[std::ranges::min_element(points, {}, distance) - points.begin()] +=
        record.carried.normal[i];
  }
  heir.carried.friction += unrotate(axes, record.carried.friction);
  heir.carried.twist += record.carried.twist;
}

ContactForces no_greater(ContactForces now, const ContactForces& before) {
  const auto within = [](float value, float bound) {
    return std::clamp(value, -std::abs(bound), std::abs(bound));
  };
  for (std::size_t i = 0; i < max_manifold_points; ++i) {
    now.normal[i] = within(now.normal[i], before.normal[i]);
  }
  if (squared(now.friction) > squared(before.friction)) {
    now.friction = now.friction * std::sqrt(squared(before.friction) / squared(now.friction));
  }
  now.twist = within(now.twist, before.twist);
  now.hinge = within(now.hinge, before.hinge);
  return now;
}

}  // namespace

void recall_forces(const Assembly& assembly, int owner, std::span<Manifold> manifolds) {
  for (const ContactRecord& record : assembly.contacts) {
    const Vec3 normal = unrotate(assembly.axes, record.normal);
    Manifold* heir = nullptr;
    double best = least_alike;
    for (Manifold& manifold : manifolds) {
      if (manifold.owner != owner || !same_pair(manifold.key, record.key)) continue;
      const bool in_air = manifold.patch.points.empty();
      if (in_air != record.points.empty()) continue;
      if (const double alike = in_air ? 1 : dot(normal, manifold.patch.normal); alike > best) {
        heir = &manifold;
        best = alike;
      }
    }
    if (heir != nullptr) hand_over(record, assembly.axes, *heir);
  }
}

void remember(const Manifold& manifold, bool impact, Assembly& owner) {
  if (manifold.impact_energy > 0)
    owner.impacts.push_back({manifold.owner, manifold.key, manifold.impact_energy});
  const Mat3& axes = owner.step_axes;
  ContactRecord record{manifold.key, axes * manifold.patch.normal};
  for (std::size_t i = 0; i < manifold.patch.points.size(); ++i) {
    const PatchPoint& point = manifold.patch.points[i];
    record.points.push_back({axes * (point.position - manifold.collider_centre),
                             static_cast<float>(point.gap), manifold.solved.normal[i]});
  }
  if (!manifold.drives && !record.touches()) return;
  record.carried = impact ? no_greater(manifold.solved, manifold.carried) : manifold.solved;
  record.carried.friction = axes * record.carried.friction;
  owner.contacts.push_back(record);
}

}  // namespace pitwall

#include "sim/dynamics/contact_finder.hpp"

#include "sim/dynamics/contact_memory.hpp"
#include "sim/dynamics/point_order.hpp"

namespace pitwall {

Outlook ContactFinder::find(std::span<Assembly> assemblies, const Scenery& scenery,
                            const Island& island, double step, std::vector<Manifold>& manifolds) {
  assemblies_ = assemblies;
  scenery_ = &scenery;
  manifolds_ = &manifolds;
  step_ = step;
  outlook_ = {};
  motions_.resize(assemblies.size());
  const std::size_t first = manifolds.size();
  for (const int member : island.members)
    motions_[member] = BodyMotion::of(assemblies[member], step);
  for (const auto& [a, b] : island.pairs) {
    const std::size_t before = manifolds.size();
    touch_pair(a, b);
    // Cars push each other along the road, and do not carry each other's weight unless wedged.
    const double pressing_gap = are_cars(a, b) ? -contact_margin : seam_height;
    const auto presses = [&](const Manifold& manifold) { return manifold.gap() < pressing_gap; };
    if (std::ranges::any_of(std::span(manifolds).subspan(before), presses))
      ++outlook_.leaning_pairs;
  }
  // The scenery has the last word, so that what is crushed is not pushed through the floor.
  const std::size_t between_members = manifolds.size() - first;
  for (const int member : island.members) {
    const std::size_t first_own = manifolds.size();
    const auto so_far = [&] {
      return MemberManifolds{std::span(manifolds).subspan(first, between_members),
                             std::span(manifolds).subspan(first_own)};
    };
    if (!assemblies[member].frozen) touch_scenery(member);
    add_drives(member, so_far());
    recall_forces(assemblies[member], member, so_far());
  }
  return outlook_;
}

Manifold& ContactFinder::add_manifold(int owner, ContactKey key, const Material& material) {
  const Model& model = *assemblies_[owner].model;
  const Collider& collider = model.colliders[key.collider];
  const Material& own = collider.material;
  Manifold& manifold = manifolds_->emplace_back();
  manifold.owner = owner;
  manifold.key = key;
  manifold.surface.friction = static_cast<float>((own.friction + material.friction) / 2);
  manifold.surface.restitution =
      static_cast<float>(collider.wheel == none ? (own.restitution + material.restitution) / 2
                                                : std::min(own.restitution, material.restitution));
  if (collider.wheel != none) {
    manifold.surface.rolling_arm =
        static_cast<float>(physics_constant("PHYSICS_ROLLING_RESISTANCE") * own.rolling_resistance *
                           material.rolling_resistance * model.wheels[collider.wheel].radius);
  }
  return manifold;
}

Manifold& ContactFinder::add_patch(int owner, ContactKey key, Patch& patch,
                                   const Material& material, const Mover& mover,
                                   const Mover& other) {
  const Assembly& assembly = assemblies_[owner];
  order_points(patch, assembly.axes, order_policy_);
  Manifold& manifold = add_manifold(owner, key, material);
  manifold.collider_centre = narrowed(mover.frame.origin);
  manifold.facing.normal = narrowed(patch.normal);
  for (const PatchPoint& point : patch.points) {
    manifold.approach[manifold.count] = static_cast<float>(
        dot(other.velocity_at(point.position + patch.shift) - mover.velocity_at(point.position),
            patch.normal));
    manifold.points[manifold.count++] = {narrowed(point.position), static_cast<float>(point.gap)};
  }
  watch_for_impact(manifold);

  double turn_rate = std::max(mover.turn_rate, other.turn_rate);
  // A contact's row is straight, and a body that tumbles on it sinks by the square of its turn.
  const double tumbling = key.other != none && are_cars(owner, key.other)
                              ? physics_constant("PHYSICS_CAR_TUMBLING_RATE")
                              : physics_constant("PHYSICS_TUMBLING_RATE");
  if (assembly.model->colliders[key.collider].wheel == none && turn_rate > tumbling &&
      patch.gap() < seam_height) {
    outlook_.tumbles = true;
    turn_rate = std::max(turn_rate, mover.turn_rate * physics_constant("PHYSICS_TUMBLING_CARE"));
  }
  if (turn_rate * outlook_.turn_horizon > physics_constant("PHYSICS_SLICE_TURN")) {
    outlook_.turn_horizon = physics_constant("PHYSICS_SLICE_TURN") / turn_rate;
  }
  return manifold;
}

void ContactFinder::watch_for_impact(Manifold& manifold) {
  for (int i = 0; i < manifold.count; ++i) {
    const double approach = manifold.approach[i];
    if (approach < physics_constant("PHYSICS_IMPACT_SPEED")) continue;
    if (manifold.key.other == none) {
      const Vec3 normal = assemblies_[manifold.owner].axes * widened(manifold.facing.normal);
      manifold.facing.fall = static_cast<float>(-dot(gravity_, normal));
    }
    const double gap = manifold.points[i].gap;
    if (gap > 1.2 * approach * step_) continue;
    outlook_.impact = true;
    if (approach > physics_constant("PHYSICS_SLICE_SPEED")) {
      outlook_.hit_horizon = std::min(outlook_.hit_horizon, gap / approach);
    }
  }
}

/// Each tire's motor rides in one lane: that of its closest contact, or one of its own.
void ContactFinder::add_drives(int owner, const MemberManifolds& found) {
  const Assembly& assembly = assemblies_[owner];
  if (assembly.drives.empty() || assembly.frozen) return;
  const Model& model = *assembly.model;
  std::array<Manifold*, max_wheels> closest{};
  for (const std::span<Manifold> list : {found.between_members, found.own}) {
    for (Manifold& manifold : list) {
      if (manifold.owner != owner) continue;
      const int wheel = model.colliders[manifold.key.collider].wheel;
      if (wheel != none && (closest[wheel] == nullptr || manifold.gap() < closest[wheel]->gap())) {
        closest[wheel] = &manifold;
      }
    }
  }
  const auto drive = [&](Manifold& manifold, std::size_t wheel) {
    const auto& [torque, top_rate, forward, brake] = assembly.drives[wheel];
    manifold.drives = true;
    manifold.motor = {static_cast<float>(torque), static_cast<float>(brake),
                      static_cast<float>(top_rate), static_cast<float>(forward)};
  };
  std::array<bool, max_wheels> in_air{};
  for (std::size_t w = 0; w < model.wheels.size(); ++w) {
    if (assembly.drives[w].torque <= 0 && assembly.drives[w].brake <= 0) continue;
    in_air[w] = closest[w] == nullptr;
    if (!in_air[w]) drive(*closest[w], w);
  }
  const auto add_lane = [&](int wheel, bool twin_follows) {
    const auto collider = std::ranges::find(model.colliders, wheel, &Collider::wheel);
    Manifold& manifold = manifolds_->emplace_back();
    manifold.owner = owner;
    manifold.key = {static_cast<int>(collider - model.colliders.begin())};
    manifold.twin_follows = twin_follows;
    drive(manifold, wheel);
    in_air[wheel] = false;
  };
  for (int w = 0; w < static_cast<int>(model.wheels.size()); ++w) {
    if (!in_air[w]) continue;
    const int twin = model.wheels[w].twin;
    const bool paired = twin != none && in_air[twin];
    add_lane(w, paired);
    if (paired) add_lane(twin, false);
  }
}

}  // namespace pitwall

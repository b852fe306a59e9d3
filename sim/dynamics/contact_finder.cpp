#include "sim/dynamics/contact_finder.hpp"

#include "sim/dynamics/contact_memory.hpp"
#include "sim/dynamics/point_order.hpp"

namespace pitwall {
namespace {

Material mean_material(const Patch& patch, const Scenery& scenery) {
  Material sum{0, 0, 0};
  const auto count = static_cast<double>(patch.points.size());
  for (const PatchPoint& point : patch.points) {
    const Material& material = scenery.bodies[point.body].material;
    sum.friction += material.friction / count;
    sum.restitution += material.restitution / count;
    sum.rolling_resistance += material.rolling_resistance / count;
  }
  return sum;
}

/// rad/s. Below this it is not worth asking how much of a spin a round shape hides.
constexpr double slow_turn = 1;
constexpr double tumbling_care = 4;

}  // namespace

Outlook ContactFinder::find(std::span<Assembly> assemblies, const Scenery& scenery,
                            const Island& island, double step, std::vector<Manifold>& manifolds) {
  assemblies_ = assemblies;
  manifolds_ = &manifolds;
  step_ = step;
  outlook_ = {.horizon = step};
  movers_.resize(assemblies.size());
  const std::size_t first = manifolds.size();
  for (const int member : island.members) place_colliders(member);
  for (const auto& [a, b] : island.pairs) {
    const std::size_t before = manifolds.size();
    touch_pair(a, b);
    const auto touches = [](const Manifold& manifold) {
      return manifold.patch.gap() < seam_height;
    };
    if (std::ranges::any_of(std::span(manifolds).subspan(before), touches))
      ++outlook_.leaning_pairs;
  }
  // The scenery has the last word, so that what is crushed is not pushed through the floor.
  for (const int member : island.members) {
    if (!assemblies[member].frozen) touch_scenery(member, scenery);
    add_drives(member, first);
    recall_forces(assemblies[member], member, std::span(manifolds).subspan(first));
  }
  return outlook_;
}

void ContactFinder::place_colliders(int index) {
  const Assembly& assembly = assemblies_[index];
  const Vec6 local = assembly.local_velocity(assembly.axes);
  const Vec3 body_spin = angular_part(local);
  const double body_rate = length(body_spin);
  movers_[index].clear();
  for (const Collider& collider : assembly.model->colliders) {
    Mover& mover = movers_[index].emplace_back();
    mover.frame = collider.turns ? assembly.collider_frame(collider) : collider.frame;
    const Vec3 centre = mover.frame.origin;
    mover.velocity = linear_part(local) + cross(body_spin, centre);
    mover.spin = body_spin;
    // Its centre's path bends away from a straight line by half its acceleration.
    double bend = squared(body_rate) * collider.offset;
    double tumbling = body_rate;
    if (collider.wheel != none) {
      const Wheel& wheel = assembly.model->wheels[collider.wheel];
      const double rate = assembly.movement.wheels[collider.wheel].rate;
      mover.spin += wheel.axis * rate;
      if (collider.turns) {
        const Vec3 orbit = cross(wheel.axis * rate, centre - wheel.anchor);
        mover.velocity += orbit;
        tumbling += std::abs(rate);
        bend += length(orbit) * (tumbling + body_rate);
      }
    }
    mover.turn_rate = tumbling;
    if (!collider.convex.has_corners() && (collider.turns || body_rate > slow_turn)) {
      tumbling =
          collider.convex.half_length == 0 ? 0 : length(cross(mover.spin, mover.frame.axes.x));
      if (!collider.turns &&
          length(cross(body_spin, centre)) < 1e-3 * body_rate * collider.convex.reach) {
        mover.turn_rate = tumbling;
        bend = 0;
      }
    }
    mover.swing =
        std::min(tumbling * step_, 1.0) * collider.convex.reach + bend * squared(step_) / 2;
  }
}

void ContactFinder::touch_scenery(int owner, const Scenery& scenery) {
  Assembly& assembly = assemblies_[owner];
  const std::vector<Collider>& colliders = assembly.model->colliders;
  const std::vector<Mover>& movers = movers_[owner];
  Bounds region;
  swept_.clear();
  for (std::size_t i = 0; i < colliders.size(); ++i) {
    swept_.push_back(colliders[i]
                         .bounds.swept(movers[i].velocity * step_)
                         .grown(movers[i].swing + contact_margin));
    region.add(swept_.back());
  }
  assembly.nearby.cover(scenery, assembly.frame() * region,
                        assembly.movement.velocity / frames_per_second);
  scenery_contacts_.look_from(assembly.frame(), region, scenery, assembly.nearby,
                              assembly.ignored_scenery);
  if (scenery_contacts_.sees_nothing()) return;

  const auto find = [&](int index, std::vector<Manifold>& found) {
    found.clear();
    if (index == none || colliders[index].hidden) return;
    const Mover& mover = movers[index];
    for (const Patch& patch :
         scenery_contacts_.find(Solid(colliders[index].convex, mover.frame), swept_[index],
                                {mover.velocity * step_, mover.swing})) {
      const ContactKey key{index, none, static_cast<int>(patch.points[0].body)};
      found.push_back(manifold_of(owner, key, patch, mean_material(patch, scenery), {}));
    }
  };
  for (int i = 0; i < static_cast<int>(colliders.size()); ++i) {
    if (colliders[i].twin != none && colliders[i].twin < i) continue;
    auto& [own, mirrored] = twins_;
    find(i, own);
    find(colliders[i].twin, mirrored);
    for (std::size_t k = 0; k < std::max(own.size(), mirrored.size()); ++k) {
      if (k < own.size()) {
        manifolds_->push_back(own[k]);
        manifolds_->back().twin_follows = k < mirrored.size();
      }
      if (k < mirrored.size()) manifolds_->push_back(mirrored[k]);
    }
  }
}

void ContactFinder::touch_pair(int a, int b) {
  const Frame b_in_a = to_local(assemblies_[a].frame(), assemblies_[b].frame());
  // Seen from a's centre of mass as it moves, so that a common speed widens no box.
  const Vec3 common = unrotate(assemblies_[a].axes, assemblies_[a].movement.velocity);
  std::array<Bounds, 2> whole;
  for (const int side : {0, 1}) {
    const int index = side == 0 ? a : b;
    const std::vector<Collider>& colliders = assemblies_[index].model->colliders;
    candidates_[side].clear();
    for (int i = 0; i < static_cast<int>(colliders.size()); ++i) {
      if (colliders[i].hidden) continue;
      const Mover& mover = movers_[index][i];
      const Bounds bounds = side == 0 ? colliders[i].bounds : b_in_a * colliders[i].bounds;
      const Vec3 velocity = (side == 0 ? mover.velocity : b_in_a.axes * mover.velocity) - common;
      const Bounds swept = bounds.swept(velocity * step_).grown(mover.swing + contact_margin / 2);
      whole[side].add(swept);
      if (side == 0 || swept.overlaps(whole[0])) candidates_[side].push_back({i, swept});
    }
  }
  for (const Candidate& first : candidates_[0]) {
    if (!first.swept.overlaps(whole[1])) continue;
    for (const Candidate& second : candidates_[1]) {
      if (!first.swept.overlaps(second.swept)) continue;
      if (assemblies_[a].model->colliders[first.collider].wheel == none &&
          assemblies_[b].model->colliders[second.collider].wheel != none) {
        touch_colliders(b, {second.collider, a, first.collider});
      } else {
        touch_colliders(a, {first.collider, b, second.collider});
      }
    }
  }
}

void ContactFinder::touch_colliders(int owner, ContactKey key) {
  const Frame other_frame = to_local(assemblies_[owner].frame(), assemblies_[key.other].frame());
  const Mover& mover = movers_[owner][key.collider];
  Mover other = movers_[key.other][key.other_collider];
  other.frame = other_frame * other.frame;
  other.velocity = other_frame.axes * other.velocity;
  other.spin = other_frame.axes * other.spin;
  const Collider& other_collider = assemblies_[key.other].model->colliders[key.other_collider];
  const Solid a(assemblies_[owner].model->colliders[key.collider].convex, mover.frame);
  const Solid b(other_collider.convex, other.frame);
  const Motion motion{(mover.velocity - other.velocity) * step_, mover.swing + other.swing};
  if (const std::optional<Meeting> meeting = sweep(a, b, motion)) {
    manifolds_->push_back(
        manifold_of(owner, key, patch_of(a, b, *meeting, motion), other_collider.material, other));
  }
}

Manifold ContactFinder::manifold_of(int owner, ContactKey key, const Patch& patch,
                                    const Material& material, const Mover& other) {
  const Assembly& assembly = assemblies_[owner];
  const Collider& collider = assembly.model->colliders[key.collider];
  const Mover& mover = movers_[owner][key.collider];
  Manifold manifold{owner, key, mover.frame.origin, patch};
  order_points(manifold.patch, assembly.axes, order_policy_);

  const Material& own = collider.material;
  manifold.friction = static_cast<float>((own.friction + material.friction) / 2);
  manifold.restitution =
      static_cast<float>(collider.wheel == none ? (own.restitution + material.restitution) / 2
                                                : std::min(own.restitution, material.restitution));
  if (collider.wheel != none) {
    manifold.rolling_arm = static_cast<float>(physics_constant("PHYSICS_ROLLING_RESISTANCE") *
                                              own.rolling_resistance * material.rolling_resistance *
                                              assembly.model->wheels[collider.wheel].radius);
  }

  for (std::size_t i = 0; i < patch.points.size(); ++i) {
    const PatchPoint& point = manifold.patch.points[i];
    const double approach =
        dot(other.velocity_at(point.position + patch.shift) - mover.velocity_at(point.position),
            patch.normal);
    manifold.approach[i] = static_cast<float>(approach);
    if (approach < physics_constant("PHYSICS_IMPACT_SPEED") || point.gap > 1.2 * approach * step_) {
      continue;
    }
    outlook_.impact = true;
    if (approach > physics_constant("PHYSICS_SLICE_SPEED")) {
      outlook_.horizon = std::min(outlook_.horizon, point.gap / approach);
    }
  }
  double turn_rate = std::max(mover.turn_rate, other.turn_rate);
  // A contact's row is straight, and a body that tumbles on it sinks by the square of its turn.
  if (collider.wheel == none && turn_rate > slow_turn && patch.gap() < seam_height) {
    outlook_.tumbles = true;
    turn_rate = std::max(turn_rate, mover.turn_rate * tumbling_care);
  }
  if (turn_rate * outlook_.horizon > physics_constant("PHYSICS_SLICE_TURN")) {
    outlook_.horizon = physics_constant("PHYSICS_SLICE_TURN") / turn_rate;
  }
  return manifold;
}

/// Each tire's motor rides in one lane: that of its closest contact, or one of its own.
void ContactFinder::add_drives(int owner, std::size_t first_manifold) {
  const Assembly& assembly = assemblies_[owner];
  if (assembly.drives.empty() || assembly.frozen) return;
  const Model& model = *assembly.model;
  std::array<Manifold*, max_wheels> closest{};
  for (Manifold& manifold : std::span(*manifolds_).subspan(first_manifold)) {
    if (manifold.owner != owner) continue;
    const int wheel = model.colliders[manifold.key.collider].wheel;
    if (wheel != none &&
        (closest[wheel] == nullptr || manifold.patch.gap() < closest[wheel]->patch.gap())) {
      closest[wheel] = &manifold;
    }
  }
  std::array<bool, max_wheels> in_air{};
  for (std::size_t w = 0; w < model.wheels.size(); ++w) {
    if (assembly.drives[w].torque <= 0 && assembly.drives[w].brake <= 0) continue;
    in_air[w] = closest[w] == nullptr;
    if (!in_air[w]) closest[w]->drives = true;
  }
  const auto add_lane = [&](int wheel, bool twin_follows) {
    const auto collider = std::ranges::find(model.colliders, wheel, &Collider::wheel);
    manifolds_->push_back({.owner = owner,
                           .key = {static_cast<int>(collider - model.colliders.begin())},
                           .drives = true,
                           .twin_follows = twin_follows});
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

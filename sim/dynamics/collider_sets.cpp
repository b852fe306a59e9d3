#include "sim/dynamics/collider_sets.hpp"

#include "sim/collision/solid.hpp"

namespace pitwall {
namespace {

/// Only a box is tried as the cover, which finds a car's motor and battery under its shell.
void find_hidden(Model& model) {
  for (Collider& inner : model.colliders) {
    if (inner.hidden) continue;
    inner.hidden = std::ranges::any_of(model.colliders, [&](const Collider& cover) {
      if (&cover == &inner || cover.hidden || cover.wheel != inner.wheel ||
          cover.convex.kind != Convex::Kind::box)
        return false;
      const Bounds seen = Solid(inner.convex, to_local(cover.frame, inner.frame)).bounds();
      return Bounds::around({}, cover.convex.half).grown(1e-9 * model.scale).contains(seen);
    });
  }
}

void find_twins(Model& model, int first) {
  const auto count = static_cast<int>(model.colliders.size());
  const auto mirrored = [&](Vec3 p) { return Vec3{-p.x - 2 * model.origin.x, p.y, p.z}; };
  for (int i = first; i < count; ++i) {
    Collider& a = model.colliders[i];
    for (int j = i + 1; j < count && a.twin == none; ++j) {
      Collider& b = model.colliders[j];
      const bool on_two_wheels = a.wheel != none && b.wheel != none && a.wheel != b.wheel;
      if (b.twin != none || !(on_two_wheels || (a.wheel == none && b.wheel == none))) continue;
      if (length(mirrored(a.bounds.centre()) - b.bounds.centre()) > 1e-3 * a.convex.reach) continue;
      if (std::abs(a.convex.reach - b.convex.reach) > 1e-3 * a.convex.reach) continue;
      a.twin = j;
      b.twin = i;
      if (on_two_wheels && model.wheels[a.wheel].twin == none &&
          model.wheels[b.wheel].twin == none) {
        model.wheels[a.wheel].twin = b.wheel;
        model.wheels[b.wheel].twin = a.wheel;
      }
    }
  }
}

bool rolls(const Collider& collider) {
  return collider.wheel != none && !collider.turns &&
         collider.convex.kind == Convex::Kind::cylinder;
}

bool lies_level(Vec3 axis) { return std::abs(axis.y) < 0.7; }

/// Rollers come first and tires last: the road must have the last word, or a roller that points
/// down would wedge the car into it. It also gives the walls and the road different blocks of
/// probes.
ColliderSet set_of(const Model& model, const std::vector<int>& chosen) {
  const auto is_chosen = [&](int i) { return std::ranges::count(chosen, i) > 0; };
  const auto kind_of = [](const Collider& collider) {
    return !rolls(collider) ? 1 : lies_level(collider.frame.axes.x) ? 2 : 0;
  };
  ColliderSet set;
  for (const int kind : {0, 1, 2}) {
    for (const int i : chosen) {
      const int twin = model.colliders[i].twin;
      if (kind_of(model.colliders[i]) != kind || (twin < i && is_chosen(twin))) continue;
      set.members.push_back({i, false, model.colliders[i].bounds});
      if (is_chosen(twin)) set.members.push_back({twin, true, model.colliders[twin].bounds});
    }
  }
  const bool has_wheel =
      std::ranges::any_of(chosen, [&](int i) { return rolls(model.colliders[i]); });
  for (const ColliderSet::Member& member : set.members) {
    const Collider& collider = model.colliders[member.collider];
    set.weight += collider.convex.weight();
    if (!has_wheel) continue;
    if (set.probes.empty() || set.probes.back().lanes == lane_count) set.probes.emplace_back();
    set.probes.back().add(collider.bounds, collider.frame.axes.x, collider.convex.half_length,
                          rolls(collider) ? collider.convex.radius : 0);
  }
  set.by_size = set.members;
  // To a tenth of a millimetre, so that rounding does not tell mirror twins apart.
  std::ranges::stable_sort(set.by_size, {}, [&](const ColliderSet::Member& member) {
    return -std::floor(model.colliders[member.collider].convex.reach * 1e4);
  });
  return set;
}

Collider bounding_box(const Model& model, std::span<const int> group) {
  Bounds bounds;
  for (const int i : group) bounds.add(model.colliders[i].bounds);
  const Vec3 half = bounds.half();
  return {.convex = {.kind = Convex::Kind::box, .half = half, .reach = length(half)},
          .frame = {{}, bounds.centre()},
          .slack = std::min({half.x, half.y, half.z})};
}

Collider swept_cylinder(const Model& model, const Wheel& wheel, std::span<const int> group) {
  double least = 1e300;
  double most = -1e300;
  for (const int i : group) {
    const Solid solid(model.colliders[i].convex, model.colliders[i].frame);
    least = std::min(least, -solid.extent(-wheel.axis));
    most = std::max(most, solid.extent(wheel.axis));
  }
  const double half = (most - least) / 2;
  const double radius = wheel.radius;
  const Vec3 side = perpendicular(wheel.axis);
  return {.convex = {Convex::Kind::cylinder,
                     radius,
                     half,
                     {half, radius, radius},
                     length({half, radius, 0})},
          .frame = {{wheel.axis, side, cross(wheel.axis, side)},
                    across(wheel.anchor, wheel.axis) + wheel.axis * (least + half)},
          .slack = radius / 2};
}

/// Adds to `coarse` what stands for one body's colliders: a proxy, unless they are cheap enough.
void add_coarse(Model& model, int wheel, const std::vector<int>& exposed,
                std::vector<int>& coarse) {
  std::vector<int> group;
  int weight = 0;
  bool turns = false;
  for (const int i : exposed) {
    if (model.colliders[i].wheel != wheel) continue;
    group.push_back(i);
    weight += model.colliders[i].convex.weight();
    turns = turns || model.colliders[i].turns;
  }
  const bool is_rim = wheel != none && !model.wheels[wheel].strikes;
  if (is_rim ? !turns && weight == 1 : weight <= physics.plain_body_weight) {
    coarse.insert(coarse.end(), group.begin(), group.end());
    return;
  }
  Collider proxy = wheel == none ? bounding_box(model, group)
                                 : swept_cylinder(model, model.wheels[wheel], group);
  proxy.material = model.colliders[group[0]].material;
  proxy.part = model.colliders[group[0]].part;
  proxy.wheel = wheel;
  proxy.offset = length(proxy.frame.origin);
  proxy.bounds = Solid(proxy.convex, proxy.frame).bounds();
  coarse.push_back(static_cast<int>(model.colliders.size()));
  model.colliders.push_back(std::move(proxy));
}

}  // namespace

void make_collider_sets(Model& model) {
  model.drawn = model.colliders.size();
  find_twins(model, 0);
  find_hidden(model);
  std::vector<int> exposed;
  for (int i = 0; i < std::ssize(model.colliders); ++i) {
    if (!model.colliders[i].hidden) exposed.push_back(i);
  }
  model.detailed = set_of(model, exposed);

  std::vector<int> coarse;
  for (int wheel = none; wheel < std::ssize(model.wheels); ++wheel) {
    add_coarse(model, wheel, exposed, coarse);
  }
  find_twins(model, static_cast<int>(model.drawn));
  model.coarse = set_of(model, coarse);
}

}  // namespace pitwall

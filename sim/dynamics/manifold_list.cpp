#include "sim/dynamics/manifold_list.hpp"

#include "sim/dynamics/point_order.hpp"
#include "sim/math/assert.hpp"

namespace pitwall {

Manifold& ManifoldList::add(int owner, ContactKey key, const Material& other) {
  const Model& model = *articulations[owner].model;
  const Collider& collider = model.colliders[key.collider];
  const Material& own = collider.material;
  Manifold& manifold = all.emplace_back();
  manifold.owner = owner;
  manifold.key = key;
  manifold.surface.friction = static_cast<float>((own.friction + other.friction) / 2);
  manifold.surface.restitution =
      static_cast<float>(collider.wheel == none ? (own.restitution + other.restitution) / 2
                                                : std::min(own.restitution, other.restitution));
  if (collider.wheel != none) {
    manifold.surface.rolling_arm =
        static_cast<float>(physics.rolling_resistance * own.rolling_resistance *
                           other.rolling_resistance * model.wheels[collider.wheel].radius);
  }
  return manifold;
}

Manifold& ManifoldList::add(int owner, ContactKey key, ContactPatch& patch,
                            const Material& material, const Mover& mover, const Mover& other,
                            double slack) {
  const Articulation& articulation = articulations[owner];
  order_points(patch, articulation.axes, order_policy());
  Manifold& manifold = add(owner, key, material);
  manifold.collider_centre = narrowed(mover.frame.origin);
  manifold.facing.normal = narrowed(patch.normal);
  manifold.rounding = rounding_of(*articulation.model, articulation.model->colliders[key.collider],
                                  mover.frame, patch.normal);
  for (const PatchPoint& point : patch.points) {
    const Vec3 closing =
        other.velocity_at(point.position + patch.shift) - mover.velocity_at(point.position);
    add_point(manifold, {narrowed(point.position), static_cast<float>(point.gap)},
              dot(closing, patch.normal), slack);
  }
  const double turn_rate = std::max(mover.turn_rate, other.turn_rate);
  if (turn_rate * hints.until_turned > physics.slice_turn) {
    hints.until_turned = physics.slice_turn / turn_rate;
  }
  return manifold;
}

void ManifoldList::add_point(Manifold& manifold, LanePoint point, double approach, double slack) {
  PITWALL_ASSERT(manifold.count < static_cast<int>(max_manifold_points));
  if (point.gap < 0) point.gap = std::min(point.gap + static_cast<float>(slack), 0.0F);
  manifold.points[manifold.count++] = point;
  manifold.surface.point_count += 1;
  if (approach > physics.slice_speed) {
    hints.until_hit = std::min(hints.until_hit, point.gap / approach);
  }
}

void ManifoldList::slides_off(Vec3 travel, double reach) {
  hints.until_slid =
      std::min(hints.until_slid, horizon * physics.slide_travel * reach / (length(travel) + 1e-12));
}

Manifold::Rounding rounding_of(const Model& model, const Collider& collider, const Frame& frame,
                               Vec3 normal) {
  const auto radius = static_cast<float>(collider.convex.radius);
  if (collider.convex.kind != Convex::Kind::cylinder) return {{}, radius};
  const Vec3 axis = frame.axes.x;
  if (squared(cross(axis, normal)) < squared(physics.rim_tilt)) return {};
  // The kernel takes the wheel's spin about this axis.
  const bool reversed = collider.wheel != none && dot(axis, model.wheels[collider.wheel].axis) < 0;
  return {narrowed(reversed ? -axis : axis), radius};
}

bool is_worth_coarsening(const Articulation& articulation) {
  return !articulation.is_coarse() &&
         articulation.model->detailed.weight >=
             articulation.model->coarse.weight + physics.plain_body_weight;
}

}  // namespace pitwall

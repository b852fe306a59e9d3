#include "sim/dynamics/seams.hpp"

namespace pitwall {
namespace {

/// One side of a manifold.
struct Party {
  int body = none;
  int collider = none;
};

Party own_side(const Manifold& manifold, int slider) {
  const auto [collider, other, other_collider] = manifold.key;
  if (manifold.count == 0) return {};
  if (manifold.owner == slider) return {slider, collider};
  return other == slider ? Party{slider, other_collider} : Party{};
}

Party far_side(const Manifold& manifold, int slider) {
  const auto [collider, other, other_collider] = manifold.key;
  return manifold.owner == slider ? Party{other, other_collider} : Party{manifold.owner, collider};
}

bool rests_on_a_face(const Manifold& manifold, int slider) {
  const bool is_face = manifold.key.other == none ||
                       manifold.meeting.face_of == (manifold.owner == slider ? -1.0F : 1.0F) ||
                       manifold.face_to_face;
  return is_face && manifold.gap() < contact_margin;
}

/// The far side's surface in the world: a point of it, and its normal towards the slider.
struct Surface {
  Vec3 point;
  Vec3 normal;
};

Surface far_surface(std::span<const Articulation> articulations, const Manifold& manifold,
                    int slider) {
  const Frame frame = articulations[manifold.owner].frame();
  const Vec3 normal = frame.axes * widened(manifold.facing.normal);
  const Vec3 point = frame * widened(manifold.points[0].position);
  if (manifold.owner != slider) return {point, -normal};
  return {point - normal * manifold.points[0].gap, normal};
}

Vec3 velocity_at(std::span<const Articulation> articulations, int body, Vec3 point) {
  return body == none ? Vec3{} : articulations[body].velocity_at(point);
}

bool buries(std::span<const Articulation> articulations, int slider, const Manifold& support,
            const Manifold& met, double horizon) {
  const Surface floor = far_surface(articulations, support, slider);
  const Surface edge = far_surface(articulations, met, slider);
  if (dot(floor.normal, edge.normal) > same_normal) return false;
  const auto [body, index] = far_side(met, slider);
  const Articulation& obstacle = articulations[body];
  const Collider& collider = obstacle.model->colliders[index];
  if (collider.turns) return false;
  const Vec3 closing = velocity_at(articulations, body, edge.point) -
                       velocity_at(articulations, far_side(support, slider).body, edge.point);
  const double top = Solid(collider.convex, obstacle.frame() * collider.frame).extent(floor.normal);
  return top + std::max(dot(closing, floor.normal), 0.0) * horizon <=
         dot(floor.normal, floor.point) + seam_height;
}

}  // namespace

StaticContacts::Covers supporting_faces(std::span<const Articulation> articulations, int slider,
                                        int collider, std::span<const Manifold> pairs) {
  StaticContacts::Covers covers;
  const Frame frame = articulations[slider].frame();
  for (const Manifold& manifold : pairs) {
    if (own_side(manifold, slider).collider != collider || !rests_on_a_face(manifold, slider))
      continue;
    const Surface surface = far_surface(articulations, manifold, slider);
    covers.push_back(
        {unrotate(frame.axes, surface.normal), dot(surface.normal, surface.point - frame.origin)});
  }
  return covers;
}

void bury_flush_shapes(std::span<const Articulation> articulations, int slider,
                       const MemberManifolds& found, double horizon) {
  for (Manifold& met : found.between_members) {
    const int collider = own_side(met, slider).collider;
    if (collider == none) continue;
    const auto covers = [&](const Manifold& support) {
      return own_side(support, slider).collider == collider && &support != &met &&
             rests_on_a_face(support, slider) &&
             buries(articulations, slider, support, met, horizon);
    };
    if (std::ranges::none_of(found.own, covers) &&
        std::ranges::none_of(found.between_members, covers)) {
      continue;
    }
    met.count = 0;
    met.surface.point_count = 0;
    met.warm_start = {};
  }
}

}  // namespace pitwall

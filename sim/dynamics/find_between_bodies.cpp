// The contact finder's work between two bodies.
#include "sim/dynamics/contact_finder.hpp"

namespace pitwall {

void ContactFinder::touch_pair(int a, int b) {
  const std::array pair{a, b};
  const std::array models{assemblies_[a].model.get(), assemblies_[b].model.get()};
  const Frame b_in_a = to_local(assemblies_[a].frame(), assemblies_[b].frame());
  const std::array seen{b_in_a, to_local(b_in_a, Frame{})};
  const double pad =
      contact_margin + motions_[a].swing(models[0]->reach) + motions_[b].swing(models[1]->reach);
  // As one side sees the other move, so that a common speed widens no box.
  const auto swept = [&](int side, const Bounds& others) {
    const Vec3 velocity =
        seen[side].axes * motions_[pair[1 - side]].velocity - motions_[pair[side]].velocity;
    return (seen[side] * others).swept(velocity * step_).grown(pad);
  };
  for (const int side : {0, 1}) {
    const Bounds other = swept(side, models[1 - side]->bounds);
    if (!other.overlaps(models[side]->bounds)) return;
    candidates_[side].clear();
    for (const Model::Exposed& exposed : models[side]->exposed) {
      if (exposed.bounds.overlaps(other)) candidates_[side].push_back({exposed.collider});
    }
    if (candidates_[side].empty()) return;
  }
  for (const int side : {0, 1}) {
    for (Candidate& candidate : candidates_[side]) {
      candidate.swept = swept(1 - side, models[side]->colliders[candidate.collider].bounds);
    }
  }
  for (const Candidate& first : candidates_[0]) {
    const Collider& of_a = models[0]->colliders[first.collider];
    for (const Candidate& second : candidates_[1]) {
      const Collider& of_b = models[1]->colliders[second.collider];
      if (!of_a.bounds.overlaps(second.swept) || !of_b.bounds.overlaps(first.swept)) continue;
      if (of_a.wheel == none && of_b.wheel != none) {
        touch_colliders(b, {second.collider, a, first.collider}, seen[1]);
      } else {
        touch_colliders(a, {first.collider, b, second.collider}, seen[0]);
      }
    }
  }
}

void ContactFinder::touch_colliders(int owner, ContactKey key, const Frame& other_frame) {
  const Collider& collider = assemblies_[owner].model->colliders[key.collider];
  const Collider& other_collider = assemblies_[key.other].model->colliders[key.other_collider];
  const Mover mover = motions_[owner].mover(assemblies_[owner], collider);
  Mover other = motions_[key.other].mover(assemblies_[key.other], other_collider);
  other.frame = other_frame * other.frame;
  other.velocity = other_frame.axes * other.velocity;
  other.spin = other_frame.axes * other.spin;
  const Solid a(collider.convex, mover.frame);
  const Solid b(other_collider.convex, other.frame);
  const Motion motion{(mover.velocity - other.velocity) * step_, mover.swing + other.swing};
  std::optional<Patch> found = swept_patch(a, b, motion);
  if (!found) return;
  Patch& patch = *found;
  Manifold& manifold = add_patch(owner, key, patch, other_collider.material, mover, other);
  const Axes<float> axes = narrowed(transposed(other_frame.axes));
  const Float3 point = narrowed(to_local(other_frame, patch.points[0].position + patch.shift));
  manifold.seen_by_other[0] = {axes.x, point.x};
  manifold.seen_by_other[1] = {axes.y, point.y};
  manifold.seen_by_other[2] = {axes.z, point.z};
}

}  // namespace pitwall

#include "sim/dynamics/pair_collider.hpp"

#include "sim/dynamics/work.hpp"

namespace pitwall {
namespace {

bool has_face_along(const Collider& collider, const Frame& frame, Vec3 outward) {
  constexpr double aligned = 0.9999;
  if (collider.convex.kind == Convex::Kind::cylinder) {
    return std::abs(dot(frame.axes.x, outward)) > aligned;
  }
  return collider.convex.has_corners() &&
         dot(Solid(collider.convex, frame).flat_normal(outward), outward) > aligned;
}

}  // namespace

PairCollider::PairCollider() {
  for (std::vector<Candidate>& list : candidates_) list.reserve(64);
  touches_.reserve(physics.search_allowance / physics.shape_test_work + 1);
}

void PairCollider::collide(ArticulationPair pair, std::span<const BodyMotion> motions,
                           ManifoldList& list) {
  list_ = &list;
  motions_ = motions;
  Articulation& a = list.articulations[pair.first];
  Articulation& b = list.articulations[pair.second];
  other_frames_[0] = to_local(a.frame(), b.frame());
  other_frames_[1] = to_local(other_frames_[0], Frame{});
  for (;;) {
    Articulation& costlier = b.shapes().weight > a.shapes().weight ? b : a;
    const bool may_coarsen = is_worth_coarsening(costlier);
    int spent = physics.pair_work;
    const bool whole = find_touches(pair, costlier.search_left, may_coarsen, spent);
    charge(costlier, spent, list.counters);
    if (whole || !may_coarsen) {
      costlier.search_left -= spent;
      break;
    }
    costlier.coarse_frames = physics.coarse_frames;
  }
  if ((a.timed || b.timed) && is_crushed()) return;
  keep_most_urgent();
  for (Touch& touch : touches_)
    add_manifold(touch, other_frames_[touch.owner == pair.first ? 0 : 1]);
}

bool PairCollider::find_candidates(ArticulationPair pair) {
  const std::array members{pair.first, pair.second};
  const std::array bodies{&list_->articulations[pair.first], &list_->articulations[pair.second]};
  const double pad = contact_margin + motions_[pair.first].swing(bodies[0]->model->reach) +
                     motions_[pair.second].swing(bodies[1]->model->reach);
  // As one side sees the other move, so that a common speed widens no box.
  const auto swept = [&](int side, const Bounds& others) {
    const Vec3 velocity = other_frames_[side].axes * motions_[members[1 - side]].velocity -
                          motions_[members[side]].velocity;
    return (other_frames_[side] * others).swept(velocity * list_->horizon).grown(pad);
  };
  for (const int side : {0, 1}) {
    const Bounds other = swept(side, bodies[1 - side]->model->bounds);
    if (!other.overlaps(bodies[side]->model->bounds)) return false;
    candidates_[side].clear();
    for (const ColliderSet::Member& member : bodies[side]->shapes().by_size) {
      if (member.bounds.overlaps(other)) candidates_[side].push_back({member.collider});
    }
    if (candidates_[side].empty()) return false;
  }
  for (const int side : {0, 1}) {
    for (Candidate& candidate : candidates_[side]) {
      candidate.swept = swept(1 - side, bodies[side]->model->colliders[candidate.collider].bounds);
    }
  }
  return true;
}

bool PairCollider::find_touches(ArticulationPair pair, int most, bool may_coarsen, int& spent) {
  touches_.clear();
  if (!find_candidates(pair)) return true;
  const auto [a, b] = pair;
  spent += static_cast<int>(candidates_[0].size() + candidates_[1].size());
  most = std::max(most, spent + physics.least_pair_allowance);
  for (const Candidate& first : candidates_[0]) {
    const Collider& of_a = list_->articulations[a].model->colliders[first.collider];
    spent += static_cast<int>(candidates_[1].size()) / physics.boxes_per_work;
    for (const Candidate& second : candidates_[1]) {
      const Collider& of_b = list_->articulations[b].model->colliders[second.collider];
      if (!of_a.bounds.overlaps(second.swept) || !of_b.bounds.overlaps(first.swept)) continue;
      // A pair that has no cheaper way goes on until it touches, or it would pass through.
      if (spent > most && (may_coarsen || !touches_.empty())) return false;
      spent += of_a.wheel == none && of_b.wheel != none
                   ? test(1, b, {second.collider, a, first.collider})
                   : test(0, a, {first.collider, b, second.collider});
    }
  }
  return true;
}

int PairCollider::test(int side, int owner, ContactKey key) {
  const Articulation& articulation = list_->articulations[owner];
  const Articulation& other_articulation = list_->articulations[key.other];
  const Collider& collider = articulation.model->colliders[key.collider];
  const Collider& other_collider = other_articulation.model->colliders[key.other_collider];
  const Mover mover = motions_[owner].mover(articulation, collider);
  Mover other = motions_[key.other].mover(other_articulation, other_collider);
  other.frame = other_frames_[side] * other.frame;
  other.velocity = other_frames_[side].axes * other.velocity;
  other.spin = other_frames_[side].axes * other.spin;
  const ShapeMotion motion{(mover.velocity - other.velocity) * list_->horizon,
                           mover.swing + other.swing};
  int supports = 0;
  const Solid solid(collider.convex, mover.frame);
  const Solid other_solid(other_collider.convex, other.frame);
  const std::optional<ContactPatch> patch =
      swept_patch(solid.counting(supports), other_solid, motion);
  ++list_->counters.shape_tests;
  const int work = test_work(solid, other_solid, supports, patch ? patch->gap() : 0);
  if (!patch) return work;
  const double gap = patch->gap();
  touches_.push_back({owner, key, *patch, mover, other, -gap - dot(motion.travel, patch->normal)});
  return work;
}

bool PairCollider::is_crushed() const {
  return std::ranges::any_of(touches_, [&](const Touch& touch) {
    const auto slack = [&](int body, int collider) {
      return list_->articulations[body].model->colliders[collider].slack;
    };
    return touch.patch.gap() + slack(touch.owner, touch.key.collider) +
               slack(touch.key.other, touch.key.other_collider) <
           -physics.crush_depth;
  });
}

void PairCollider::keep_most_urgent() {
  while (std::ssize(touches_) > physics.pair_manifolds) {
    touches_.erase(std::ranges::min_element(touches_, {}, &Touch::urgency));
  }
}

void PairCollider::add_manifold(Touch& touch, const Frame& other_frame) {
  const Articulation& other = list_->articulations[touch.key.other];
  const Collider& collider = list_->articulations[touch.owner].model->colliders[touch.key.collider];
  const Collider& other_collider = other.model->colliders[touch.key.other_collider];
  const Vec3 normal = touch.patch.normal;
  Manifold& manifold = list_->add(touch.owner, touch.key, touch.patch, other_collider.material,
                                  touch.mover, touch.other, collider.slack + other_collider.slack);
  manifold.other_rounding =
      rounding_of(*other.model, other_collider, other.collider_frame(other_collider),
                  unrotate(other_frame.axes, normal));
  const Float3 origin = narrowed(other_frame.origin);
  manifold.other_frame[0] = {narrowed(other_frame.axes.x), origin.x};
  manifold.other_frame[1] = {narrowed(other_frame.axes.y), origin.y};
  manifold.other_frame[2] = {narrowed(other_frame.axes.z), origin.z};
  const bool own_face = has_face_along(collider, touch.mover.frame, -normal);
  const bool other_face = has_face_along(other_collider, touch.other.frame, normal);
  // Of two faces the smaller keeps the points, which then slide over the larger.
  const bool own_leads =
      own_face && (!other_face || collider.convex.reach > other_collider.convex.reach);
  manifold.meeting = {narrowed(touch.patch.shift), own_leads ? 1.0F : other_face ? -1.0F : 0.0F};
  manifold.face_to_face = own_face && other_face;

  const Vec3 slide = across(touch.mover.velocity - touch.other.velocity, normal) * list_->horizon;
  const auto stays_on = [&](const Collider& under, const Frame& frame, Vec3 travel) {
    const Bounds box = Bounds::around({}, under.convex.half).grown(2 * contact_margin);
    return std::ranges::all_of(touch.patch.points, [&](const PatchPoint& point) {
      const Vec3 end = to_local(frame, point.position + travel);
      return box.contains({end, end});
    });
  };
  if (touch.patch.gap() < contact_margin && !stays_on(other_collider, touch.other.frame, slide) &&
      !stays_on(collider, touch.mover.frame, -slide)) {
    list_->slides_off(slide, std::min(collider.convex.reach, other_collider.convex.reach));
  }
}

}  // namespace pitwall

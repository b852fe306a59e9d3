#include "sim/dynamics/static_collider.hpp"

#include "sim/dynamics/point_order.hpp"
#include "sim/dynamics/seams.hpp"
#include "sim/dynamics/work.hpp"
#include "sim/math/assert.hpp"

namespace pitwall {
namespace {

/// How long the static geometry round a body should last before it is gathered again. It changes no
/// result.
constexpr double look_ahead_s = 0.05;

Material mean_material(std::span<const std::uint32_t> bodies, const StaticGeometry& statics) {
  Material sum{0, 0, 0};
  const double share = 1 / static_cast<double>(bodies.size());
  for (const std::uint32_t body : bodies) {
    const Material& material = statics.bodies[body].material;
    sum.friction += material.friction * share;
    sum.restitution += material.restitution * share;
    sum.rolling_resistance += material.rolling_resistance * share;
  }
  return sum;
}

/// Puts the manifolds from `second` on between those from `first` on, as far as both last.
void pair_twins(std::vector<Manifold>& manifolds, std::size_t first, std::size_t second) {
  for (; first < second && second < manifolds.size(); first += 2, ++second) {
    manifolds[first].twin_follows = true;
    const auto at = [&](std::size_t index) { return manifolds.data() + index; };
    if (first + 1 < second) std::rotate(at(first + 1), at(second), at(second + 1));
  }
}

}  // namespace

StaticCollider::StaticCollider(const StaticGeometry& statics, ProbeKernel probe)
    : statics_(&statics), probe_(probe), probes_(64) {
  faces_.reserve(1024);
}

void StaticCollider::collide(int owner, const BodyMotion& motion, ManifoldList& list) {
  list_ = &list;
  owner_ = owner;
  articulation_ = &list.articulations[owner];
  motion_ = motion;
  const std::size_t first = list.all.size();
  const StepHints hints = list.hints;
  if (!find_manifolds()) {
    list.all.resize(first);
    list.hints = hints;
    articulation_->coarse_frames = physics.coarse_frames;
    const bool found = find_manifolds();
    PITWALL_ASSERT(found);
  }
  const Float3 gravity = narrowed(unrotate(articulation_->axes, articulation_->gravity));
  for (Manifold& manifold : std::span(list.all).subspan(first)) {
    manifold.facing.fall = -dot(gravity, manifold.facing.normal);
  }
}

void StaticCollider::spend(int work) {
  articulation_->search_left -= work;
  charge(*articulation_, work, list_->counters);
}

bool StaticCollider::find_manifolds() {
  const std::span<const ColliderSet::Member> members = articulation_->shapes().members;
  if (probes_.size() < members.size() + lane_count) probes_.resize(members.size() + lane_count);
  if (!probe()) {
    for (Probe& probe : std::span(probes_).first(members.size())) {
      probe.finding.points = Probe::unsure;
    }
  }
  bool looked = false;
  std::size_t previous = 0;
  for (std::size_t lane = 0; lane < members.size(); ++lane) {
    const auto& [collider, follows_twin, bounds] = members[lane];
    const std::size_t first = list_->all.size();
    const float points = probes_[lane].finding.points;
    if (points > 0) {
      add_probed(collider, probes_[lane]);
    } else if (points < 0) {
      if (!std::exchange(looked, true)) look_for_the_unsure();
      add_searched(collider);
      if ((list_->all.size() > first && outruns_its_corners(collider)) ||
          (articulation_->search_left < 0 && is_worth_coarsening(*articulation_))) {
        return false;
      }
    }
    if (follows_twin) pair_twins(list_->all, previous, first);
    previous = first;
  }
  return true;
}

/// Corners that turn fast on the road need short substeps, which it may no longer afford.
bool StaticCollider::outruns_its_corners(int index) const {
  const Model& model = *articulation_->model;
  const Collider& collider = model.colliders[index];
  return collider.turns && !model.wheels[collider.wheel].strikes && articulation_->work_left <= 0 &&
         std::abs(articulation_->hinge_rate(collider.wheel, motion_.spin)) >
             physics.slice_turn * physics.substeps * frames_per_second;
}

void StaticCollider::look_for_the_unsure() {
  const std::span<const ColliderSet::Member> members = articulation_->shapes().members;
  Bounds region;
  for (std::size_t lane = 0; lane < members.size(); ++lane) {
    if (probes_[lane].finding.points == Probe::unsure)
      region.add(motion_.swept(members[lane].bounds));
  }
  region = region.grown(contact_margin);
  articulation_->nearby.cover(*statics_, articulation_->frame() * region,
                              articulation_->movement.velocity * look_ahead_s, scratch_);
  contacts_.look_from(articulation_->frame(), region, *statics_, articulation_->nearby, scratch_,
                      articulation_->ignored_statics);
}

bool StaticCollider::probe() {
  Articulation& articulation = *articulation_;
  const Model& model = *articulation.model;
  const std::span<const ProbeBlock> blocks = articulation.shapes().probes;
  const double horizon = list_->horizon;
  const double turn = motion_.rate * horizon;
  if (blocks.empty() || turn > physics.probe_turn || !articulation.ignored_statics.empty())
    return false;
  const Bounds region = model.bounds.swept(motion_.velocity * horizon)
                            .grown(motion_.swing(model.reach) + contact_margin + probe_slack);
  const Bounds in_world = articulation.frame() * region;
  articulation.nearby.cover(*statics_, in_world, articulation.movement.velocity * look_ahead_s,
                            scratch_);
  const std::span<const ProbeFace> faces = find_probe_faces(
      articulation.frame(), region, in_world, *statics_, articulation.nearby, scratch_, faces_);
  const ProbeQuery query{
      faces.data(),           static_cast<int>(faces.size()), narrowed(motion_.velocity),
      narrowed(motion_.spin), static_cast<float>(horizon),    static_cast<float>(turn)};
  for (std::size_t i = 0; i < blocks.size(); ++i)
    probe_(blocks[i], query, &probes_[i * lane_count]);
  list_->counters.triangle_tests += faces.size() * blocks.size();
  spend(static_cast<int>(faces.size() * (blocks.size() + 2)) / physics.probes_per_work);
  for (const std::uint32_t index : articulation.nearby.convexes()) {
    const StaticGeometry::FixedConvex& fixed = statics_->convexes[index];
    if (fixed.bounds.overlaps(in_world)) doubt_those_near(fixed);
  }
  return true;
}

void StaticCollider::doubt_those_near(const StaticGeometry::FixedConvex& fixed) {
  const std::span<const ColliderSet::Member> members = articulation_->shapes().members;
  const Frame seen = to_local(fixed.frame, articulation_->frame());
  const Bounds shape = Bounds::around({}, fixed.convex.half).grown(2 * contact_margin);
  for (std::size_t lane = 0; lane < members.size(); ++lane) {
    if (probes_[lane].finding.points == Probe::unsure) continue;
    if (shape.overlaps(seen * motion_.swept(members[lane].bounds))) {
      probes_[lane].finding.points = Probe::unsure;
    }
  }
  spend(static_cast<int>(members.size()) / physics.probes_per_work);
}

void StaticCollider::add_probed(int index, Probe& probe) {
  const Model& model = *articulation_->model;
  const Collider& collider = model.colliders[index];
  auto& [approach, body] = probe.details;
  if (list_->order_policy() == 0 && probe.finding.points == 2 &&
      first_in_world(widened(probe.points[1].position), widened(probe.points[0].position),
                     articulation_->axes)) {
    std::swap(probe.points[0], probe.points[1]);
    std::swap(probe.curve.shape.step[0], probe.curve.shape.step[1]);
    std::swap(approach[0], approach[1]);
    std::swap(body[0], body[1]);
  }
  const std::array bodies{static_cast<std::uint32_t>(body[0]), static_cast<std::uint32_t>(body[1])};
  const ContactKey key{index, none, static_cast<int>(bodies[0])};
  Manifold& manifold = bodies[0] == bodies[1]
                           ? list_->add(owner_, key, statics_->bodies[bodies[0]].material)
                           : list_->add(owner_, key, mean_material(bodies, *statics_));
  manifold.collider_centre = narrowed(collider.frame.origin);
  manifold.facing.normal = probe.finding.normal;
  manifold.rounding = rounding_of(model, collider, collider.frame, widened(probe.finding.normal));
  manifold.curve = probe.curve;
  for (int i = 0; i < static_cast<int>(probe.finding.points); ++i) {
    list_->add_point(manifold, probe.points[i], approach[i], collider.slack);
  }
}

void StaticCollider::add_searched(int index) {
  if (contacts_.sees_nothing()) return;
  const Collider& collider = articulation_->model->colliders[index];
  const Mover mover = motion_.mover(*articulation_, collider);
  const Bounds swept = motion_.swept(collider.bounds).grown(contact_margin);
  const auto covers = supporting_faces(list_->articulations, owner_, index, list_->pairs());
  for (ContactPatch patch :
       contacts_.find(Solid(collider.convex, mover.frame), swept,
                      {mover.velocity * list_->horizon, mover.swing}, covers)) {
    SmallList<std::uint32_t, max_manifold_points> bodies;
    for (const PatchPoint& point : patch.points) bodies.push_back(point.body);
    list_->add(owner_, {index, none, static_cast<int>(patch.points[0].body)}, patch,
               mean_material(bodies, *statics_), mover, {}, collider.slack);
    const Vec3 slide = across(mover.velocity, patch.normal) * list_->horizon;
    const bool goes_far = length(slide) > physics.slide_travel * collider.convex.reach;
    if (goes_far && patch.gap() < contact_margin && !contacts_.goes_on(patch, slide)) {
      list_->slides_off(slide, collider.convex.reach);
    }
  }
  const StaticContacts::Tests tests = contacts_.take_tests();
  list_->counters.triangle_tests += tests.planes;
  list_->counters.shape_tests += tests.shapes;
  spend(tests.boxes / physics.boxes_per_work + tests.shape_work +
        collider.convex.weight() * tests.planes * physics.triangle_test_work);
}

}  // namespace pitwall

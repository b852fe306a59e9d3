// The contact finder's work between a body and the scenery.
#include "sim/dynamics/contact_finder.hpp"
#include "sim/dynamics/point_order.hpp"

namespace pitwall {
namespace {

/// How long the scenery round a body should last before it is gathered again. It changes no result.
constexpr double look_ahead_s = 0.05;

Material mean_material(std::span<const std::uint32_t> bodies, const Scenery& scenery) {
  Material sum{0, 0, 0};
  const double share = 1 / static_cast<double>(bodies.size());
  for (const std::uint32_t body : bodies) {
    const Material& material = scenery.bodies[body].material;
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

void ContactFinder::touch_scenery(int owner) {
  const Model& model = *assemblies_[owner].model;
  const std::size_t count = model.exposed.size();
  if (probes_.size() < count + lane_count) probes_.resize(count + lane_count);
  if (!probe_scenery(owner)) {
    for (Probe& probe : std::span(probes_).first(count)) probe.finding.points = Probe::unsure;
  }
  bool looked = false;
  std::size_t previous = 0;
  for (std::size_t lane = 0; lane < count; ++lane) {
    const auto& [collider, follows_twin, bounds] = model.exposed[lane];
    const std::size_t first = manifolds_->size();
    const float points = probes_[lane].finding.points;
    if (points > 0) {
      add_resting(owner, collider, probes_[lane]);
    } else if (points < 0) {
      if (!std::exchange(looked, true)) look_for_the_unsure(owner);
      add_searched(owner, collider);
    }
    if (follows_twin) pair_twins(*manifolds_, previous, first);
    previous = first;
  }
}

void ContactFinder::look_for_the_unsure(int owner) {
  Assembly& assembly = assemblies_[owner];
  const Model& model = *assembly.model;
  Bounds region;
  for (std::size_t lane = 0; lane < model.exposed.size(); ++lane) {
    if (probes_[lane].finding.points != Probe::unsure) continue;
    region.add(motions_[owner].swept(model.exposed[lane].bounds));
  }
  region = region.grown(contact_margin);
  assembly.nearby.cover(*scenery_, assembly.frame() * region,
                        assembly.movement.velocity * look_ahead_s);
  scenery_contacts_.look_from(assembly.frame(), region, *scenery_, assembly.nearby,
                              assembly.ignored_scenery);
}

bool ContactFinder::probe_scenery(int owner) {
  Assembly& assembly = assemblies_[owner];
  const Model& model = *assembly.model;
  const BodyMotion& motion = motions_[owner];
  const double turn = motion.rate * step_;
  const bool goes_straight = turn <= physics_constant("PHYSICS_PROBE_TURN");
  if (model.probes.empty() || !goes_straight || !assembly.ignored_scenery.empty()) return false;
  const Bounds region = model.bounds.swept(motion.velocity * step_)
                            .grown(motion.swing(model.reach) + contact_margin + probe_slack);
  const Bounds in_world = assembly.frame() * region;
  assembly.nearby.cover(*scenery_, in_world, assembly.movement.velocity * look_ahead_s);
  const std::span<const ProbeFace> faces =
      find_probe_faces(assembly.frame(), region, in_world, *scenery_, assembly.nearby, faces_);
  const ProbeQuery query{
      faces.data(),          static_cast<int>(faces.size()), narrowed(motion.velocity),
      narrowed(motion.spin), static_cast<float>(step_),      static_cast<float>(turn)};
  for (std::size_t i = 0; i < model.probes.size(); ++i) {
    probe_(model.probes[i], query, &probes_[i * lane_count]);
  }
  for (const std::uint32_t index : assembly.nearby.convexes()) {
    const Scenery::FixedConvex& fixed = scenery_->convexes[index];
    if (fixed.bounds.overlaps(in_world)) doubt_those_near(owner, fixed);
  }
  return true;
}

void ContactFinder::doubt_those_near(int owner, const Scenery::FixedConvex& fixed) {
  const Model& model = *assemblies_[owner].model;
  const Frame seen = to_local(fixed.frame, assemblies_[owner].frame());
  const Bounds shape = Bounds::around({}, fixed.convex.half).grown(2 * contact_margin);
  for (std::size_t lane = 0; lane < model.exposed.size(); ++lane) {
    const Bounds& bounds = model.exposed[lane].bounds;
    if (shape.overlaps(seen * motions_[owner].swept(bounds))) {
      probes_[lane].finding.points = Probe::unsure;
    }
  }
}

void ContactFinder::add_resting(int owner, int collider, Probe& probe) {
  const Assembly& assembly = assemblies_[owner];
  auto& [approach, body] = probe.details;
  if (order_policy_ == 0 && probe.finding.points == 2 &&
      first_in_world(widened(probe.points[1].position), widened(probe.points[0].position),
                     assembly.axes)) {
    std::swap(probe.points[0], probe.points[1]);
    std::swap(approach[0], approach[1]);
    std::swap(body[0], body[1]);
  }
  const std::array bodies{static_cast<std::uint32_t>(body[0]), static_cast<std::uint32_t>(body[1])};
  const ContactKey key{collider, none, static_cast<int>(bodies[0])};
  Manifold& manifold = bodies[0] == bodies[1]
                           ? add_manifold(owner, key, scenery_->bodies[bodies[0]].material)
                           : add_manifold(owner, key, mean_material(bodies, *scenery_));
  manifold.collider_centre = probe.centre.position;
  manifold.surface.lift = probe.centre.lift;
  manifold.facing.normal = probe.finding.normal;
  manifold.count = static_cast<int>(probe.finding.points);
  for (int i = 0; i < 2; ++i) {
    manifold.points[i] = probe.points[i];
    manifold.approach[i] = approach[i];
  }
  if (std::max(approach[0], approach[1]) >= physics_constant("PHYSICS_IMPACT_SPEED")) {
    watch_for_impact(manifold);
  }
}

void ContactFinder::add_searched(int owner, int index) {
  if (scenery_contacts_.sees_nothing()) return;
  const Collider& collider = assemblies_[owner].model->colliders[index];
  const Mover mover = motions_[owner].mover(assemblies_[owner], collider);
  const Bounds swept = motions_[owner].swept(collider.bounds).grown(contact_margin);
  for (Patch patch : scenery_contacts_.find(Solid(collider.convex, mover.frame), swept,
                                            {mover.velocity * step_, mover.swing})) {
    SmallList<std::uint32_t, max_manifold_points> bodies;
    for (const PatchPoint& point : patch.points) bodies.push_back(point.body);
    add_patch(owner, {index, none, static_cast<int>(patch.points[0].body)}, patch,
              mean_material(bodies, *scenery_), mover, {});
  }
}

}  // namespace pitwall

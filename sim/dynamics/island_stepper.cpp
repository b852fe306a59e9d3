#include "sim/dynamics/island_stepper.hpp"

#include "sim/dynamics/contact_memory.hpp"

namespace pitwall {

IslandStepper::IslandStepper(const WorldConfig& config, const Kernels& kernels)
    : config_(config),
      finder_(config, kernels.probe),
      solver_(kernels, config.contact_normal_order_policy) {}

/// Calm islands fill the lanes together. One that needs more work gets it alone, so that what
/// happens in one place changes no bit in another.
void IslandStepper::substep(Stage& stage, std::span<const Island> islands, double step) {
  calm_.members.clear();
  calm_.manifolds.clear();
  for (const Island& island : islands) {
    const auto first = std::ssize(calm_.manifolds);
    const Outlook outlook =
        finder_.find(stage.assemblies, stage.scenery, island, step, calm_.manifolds);
    alone_.mechanisms.clear();
    for (const int member : island.members) {
      Mechanism* mechanism = stage.mechanism_of[member];
      if (mechanism != nullptr && mechanism->members()[0] == member)
        alone_.mechanisms.push_back(mechanism);
    }
    if (outlook.is_calm(step) && alone_.mechanisms.empty()) {
      calm_.members.insert(calm_.members.end(), island.members.begin(), island.members.end());
      continue;
    }
    alone_.members = island.members;
    alone_.manifolds.assign(calm_.manifolds.begin() + first, calm_.manifolds.end());
    calm_.manifolds.resize(first);
    advance_in_slices(stage, island, outlook, step);
  }
  advance(stage, calm_, step);
}

void IslandStepper::advance_in_slices(Stage& stage, const Island& island, Outlook outlook,
                                      double step) {
  const double shortest = step / physics_constant("PHYSICS_MAX_SLICES");
  double left = step;
  double looked_ahead = step;
  const auto look = [&](double ahead) {
    alone_.manifolds.clear();
    outlook = finder_.find(stage.assemblies, stage.scenery, island, ahead, alone_.manifolds);
    looked_ahead = ahead;
  };
  // Equal slices: uneven ones would pump energy into a chain that shakes.
  const auto next_slice = [&](double until_hit) {
    double longest = outlook.turn_horizon;
    for (const Mechanism* mechanism : alone_.mechanisms) {
      longest = std::min(longest, mechanism->horizon(stage.assemblies));
    }
    const double even = longest < left ? left / std::ceil(left / longest) : left;
    const double slice = std::max(shortest, std::min(until_hit, even));
    return slice > left - shortest / 2 ? left : slice;
  };
  for (;;) {
    const double slice = std::min(looked_ahead, next_slice(outlook.hit_horizon));
    if (slice < looked_ahead) look(slice);
    alone_.outlook = outlook;
    advance(stage, alone_, slice);
    if (slice == left) return;
    left -= slice;
    // What turned fast in this slice still does, so there is no use in looking further ahead.
    look(next_slice(left));
  }
}

void IslandStepper::advance(Stage& stage, Group& group, double step) {
  if (group.members.empty()) return;
  begin_step(stage, group, step);
  take_substep(stage, group, step);
  end_step(stage, group);
}

void IslandStepper::begin_step(Stage& stage, Group& group, double step) {
  for (const int member : group.members) {
    stage.assemblies[member].step_axes = stage.assemblies[member].axes;
    stage.assemblies[member].contacts.clear();
  }
  solver_.begin(stage.assemblies, group.manifolds, step);
}

void IslandStepper::end_step(Stage& stage, Group& group) {
  solver_.finish();
  for (const int member : group.members) {
    Assembly& assembly = stage.assemblies[member];
    const auto seen = [&](Vec3 axis) {
      const Float3 local = narrowed(unrotate(assembly.axes, axis));
      return Four{local.x, local.y, local.z};
    };
    const Mat3& before = assembly.step_axes;
    assembly.from_step_axes = {seen(before.x), seen(before.y), seen(before.z)};
  }
  for (const Manifold& manifold : group.manifolds) {
    remember(manifold, group.outlook.impact, stage.assemblies[manifold.owner]);
  }
  for (Mechanism* mechanism : group.mechanisms) mechanism->end_step(stage.assemblies);
  for (const int member : group.members) {
    if (!stage.assemblies[member].model->balanced) stage.assemblies[member].refresh_mobility();
  }
}

/// Half a kick, a drift, and half a kick: exact under gravity, and it neither gains nor loses the
/// energy of a swing.
void IslandStepper::take_substep(Stage& stage, Group& group, double step) {
  const bool guards_energy =
      (group.outlook.impact || group.outlook.tumbles) && group.mechanisms.empty();
  if (guards_energy) energy_guard_.begin(stage.assemblies, group.members, config_.gravity, step);

  solve_half(stage, group, Pass::biased, step);
  solver_.run(Pass::advance);
  for (const int member : group.members) {
    if (stage.mechanism_of[member] == nullptr) drift(stage.assemblies[member], step);
  }
  for (Mechanism* mechanism : group.mechanisms) mechanism->project(stage.assemblies);
  solve_half(stage, group, Pass::relax, step);
  if (guards_energy) energy_guard_.before_bounce(stage.assemblies);
  if (group.outlook.impact) bounce(stage, group);
  if (guards_energy) {
    const auto on_scenery = [](const Manifold& manifold) {
      return manifold.key.other == none && manifold.count > 0;
    };
    energy_guard_.end(stage.assemblies, std::ranges::any_of(group.manifolds, on_scenery));
  }
}

IslandStepper::Sweeps IslandStepper::sweeps_for(const Group& group) const {
  if (group.manifolds.empty()) return {0, 0};
  if (&group == &calm_) return {config_.iterations, config_.iterations};
  constexpr auto for_impact = static_cast<int>(physics_constant("PHYSICS_IMPACT_ITERATIONS"));
  constexpr auto for_crush = static_cast<int>(physics_constant("PHYSICS_CRUSH_ITERATIONS"));
  constexpr auto for_joints = static_cast<int>(physics_constant("PHYSICS_JOINT_ITERATIONS"));
  const Outlook& outlook = group.outlook;
  // A load takes a sweep to pass each body of a pile; with fewer, the pile would ring and fall.
  const int for_pile =
      outlook.leaning_pairs == 0 ? 1 : std::min(for_impact, 2 + outlook.leaning_pairs);
  const int fewest = std::max(
      {outlook.impact ? for_impact : 1, group.mechanisms.empty() ? 1 : for_joints, for_pile});
  // A light body between heavy ones passes a load on a little at a time.
  const int most = group.members.size() == 1 ? fewest : outlook.impact ? for_crush : for_impact;
  const int affordable =
      std::max(for_joints, static_cast<int>(physics_constant("PHYSICS_SWEEP_BUDGET") /
                                            static_cast<double>(group.manifolds.size())));
  return {std::max(config_.iterations, std::min(fewest, affordable)), std::min(most, affordable)};
}

/// A car's tires never come to rest, so its sweeps would never settle. Other bodies can, and do.
double IslandStepper::slight_effort(const Stage& stage, const Group& group) {
  double lightest = 1e300;
  bool has_car = false;
  for (const int member : group.members) {
    lightest = std::min(lightest, stage.assemblies[member].model->mass);
    has_car = has_car || !stage.assemblies[member].drives.empty();
  }
  const double mass = has_car ? lightest * static_cast<double>(group.members.size()) : 0;
  return mass * squared(physics_constant("PHYSICS_CAR_SETTLED_SPEED"));
}

void IslandStepper::solve_half(Stage& stage, Group& group, Pass pass, double step) {
  for (const int member : group.members) kick(stage.assemblies[member], config_.gravity, step / 2);
  for (Mechanism* mechanism : group.mechanisms) {
    mechanism->begin(stage.assemblies,
                     pass == Pass::biased ? Mechanism::Half::first : Mechanism::Half::second, step);
  }
  solver_.load();
  solver_.warm_start();
  solve_joints(stage, group);
  sweep(stage, group, pass);
  solver_.store();
}

void IslandStepper::sweep(Stage& stage, const Group& group, Pass pass) {
  const auto [fewest, most] = sweeps_for(group);
  const double slight = &group == &calm_ ? 0 : slight_effort(stage, group);
  double first_effort = 0;
  for (int done = 1; done <= std::max(fewest, most); ++done) {
    solver_.run(pass);
    solve_joints(stage, group);
    if (done < config_.iterations || &group == &calm_) continue;
    const double effort = solver_.effort();
    if (first_effort == 0) first_effort = effort;
    const bool settled = effort <= std::max(1e-8 * first_effort, slight);
    if (settled || (done >= fewest && effort <= 1e-3 * first_effort + 1e-12)) return;
  }
}

void IslandStepper::solve_joints(Stage& stage, const Group& group) {
  if (group.mechanisms.empty()) return;
  solver_.store();
  for (Mechanism* mechanism : group.mechanisms) mechanism->solve(stage.assemblies);
  solver_.load();
}

/// Friction follows the bounce and is not solved with it: together they could make energy.
void IslandStepper::bounce(Stage& stage, const Group& group) {
  solver_.load();
  sweep(stage, group, Pass::restitution);
  sweep(stage, group, Pass::friction);
  solver_.store();
}

}  // namespace pitwall

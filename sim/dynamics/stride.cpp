// The island stepper's short way, for islands that stay calm. They take several substeps on one set
// of contacts. Nothing reads a pose meanwhile, so each body moves once, at its mean velocity.
#include "sim/dynamics/island_stepper.hpp"

namespace pitwall {

bool IslandStepper::may_stride(const Stage& stage, int member, double span) {
  const Assembly& assembly = stage.assemblies[member];
  const Model& model = *assembly.model;
  const bool only_falls =
      model.linear_damping == 0 && model.angular_damping == 0 && assembly.thrust.force == 0;
  const auto stays_under = [&](Vec3 rate, double most) { return length(rate) * span <= most; };
  // A tire keeps its heading through a stride. Over much of a wheelbase, that lag makes a car
  // weave.
  return stage.mechanism_of[member] == nullptr && model.balanced && only_falls &&
         stays_under(assembly.movement.spin, physics_constant("PHYSICS_STRIDE_TURN")) &&
         stays_under(assembly.movement.velocity,
                     physics_constant("PHYSICS_STRIDE_TRAVEL") * model.wheelbase);
}

void IslandStepper::stride(Stage& stage, std::span<const Island> islands, double step,
                           int substeps) {
  const double span = step * substeps;
  const auto may = [&](int member) { return may_stride(stage, member, span); };
  calm_.members.clear();
  calm_.manifolds.clear();
  const auto take_those_found = [&] {
    begin_step(stage, calm_, step);
    take_stride(stage, step, substeps);
    end_step(stage, calm_);
    calm_.members.clear();
    calm_.manifolds.clear();
  };
  for (const Island& island : islands) {
    // Enough to fill the lanes, and few enough to stay in the cache. It changes no result.
    if (calm_.members.size() >= lane_count) take_those_found();
    if (!std::ranges::all_of(island.members, may)) continue;
    const std::size_t first = calm_.manifolds.size();
    const Outlook outlook =
        finder_.find(stage.assemblies, stage.scenery, island, span, calm_.manifolds);
    if (outlook.is_calm(span)) {
      calm_.members.insert(calm_.members.end(), island.members.begin(), island.members.end());
    } else {
      calm_.manifolds.resize(first);
    }
  }
  if (!calm_.members.empty()) take_those_found();
}

void IslandStepper::take_stride(Stage& stage, double step, int substeps) {
  const double span = step * substeps;
  const Vec3 fall = config_.gravity * span;
  solver_.load();
  flights_.resize(stage.assemblies.size());
  for (const int member : calm_.members) {
    Assembly& assembly = stage.assemblies[member];
    assembly.substeps_ahead = substeps;
    if (assembly.frozen) continue;
    const Vec3 spin = unrotate(assembly.axes, assembly.movement.spin);
    flights_[member] = {spin, gyroscopic_change(assembly, spin, span)};
    const double share = 0.5 / substeps;
    solver_.set_kick(
        member, join(unrotate(assembly.axes, fall) * share, flights_[member].spin_change * share));
  }
  solver_.stride(substeps, config_.iterations);

  for (const int member : calm_.members) {
    Assembly& assembly = stage.assemblies[member];
    if (assembly.frozen) continue;
    Movement& movement = assembly.movement;
    const auto& [spin, spin_change] = flights_[member];
    const ContactSolver::Push mean = solver_.mean_push(member);
    const ContactSolver::Push whole = solver_.whole_push(member);
    const Vec6 mean_change = assembly.mobility.velocity_of(mean.body);
    const Vec6 whole_change = assembly.mobility.velocity_of(whole.body);
    const auto spin_wheels = [&](const auto& unit_change) {
      for (std::size_t w = 0; w < movement.wheels.size(); ++w) {
        movement.wheels[w].spin += unit_change(w) * assembly.mobility.wheel(w).per_root_inertia;
      }
    };
    const Vec3 last_velocity = movement.velocity + fall + assembly.axes * linear_part(whole_change);
    movement.velocity += fall * 0.5 + assembly.axes * linear_part(mean_change);
    spin_wheels([&](std::size_t w) { return mean.wheel(w); });
    glide(assembly, spin + spin_change * 0.5 + angular_part(mean_change),
          spin + spin_change + angular_part(whole_change), span);
    movement.velocity = last_velocity;
    spin_wheels([&](std::size_t w) { return whole.wheel(w) - mean.wheel(w); });
  }
}

}  // namespace pitwall

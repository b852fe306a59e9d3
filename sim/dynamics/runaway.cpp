#include "sim/dynamics/runaway.hpp"

#include <algorithm>

namespace pitwall {
namespace {

Vec6 unit_velocity_at_launch(const Articulation& body) {
  return body.inverse_mass.unit_velocity(
      join(unrotate(body.axes, body.launch.velocity), body.launch.local_spin));
}

Vec6 unit_velocity_now(const Articulation& body) {
  return body.inverse_mass.unit_velocity(body.local_velocity(body.axes));
}

double twice_energy(const Vec6& unit_velocity) { return dot(unit_velocity, unit_velocity); }

}  // namespace

void undo_runaways(std::span<const int> island, std::span<Articulation> articulations) {
  const auto outruns_substep = [&](int member) {
    const Articulation& body = articulations[member];
    return squared(body.movement.spin) * squared(body.path.step) > pi * pi && !body.is_immovable();
  };
  if (std::ranges::none_of(island, outruns_substep)) return;
  double before = 0;
  double after = 0;
  for (const int member : island) {
    const Articulation& body = articulations[member];
    if (body.is_immovable()) continue;
    before += twice_energy(unit_velocity_at_launch(body));
    after += twice_energy(unit_velocity_now(body));
  }
  if (after <= before * physics.projection_energy) return;
  for (const int member : island) {
    Articulation& body = articulations[member];
    const Vec6 now = unit_velocity_now(body);
    Vec6 change = unit_velocity_at_launch(body);
    if (!outruns_substep(member) || twice_energy(now) <= twice_energy(change)) continue;
    for (std::size_t k = 0; k < change.size(); ++k) change[k] -= now[k];
    body.add_unit_velocity(body.axes, change);
  }
}

}  // namespace pitwall

#include "sim/dynamics/stage.hpp"

namespace pitwall {

void Stage::command(std::size_t joint, std::size_t axis, double target) {
  for (Mechanism& mechanism : mechanisms) mechanism.command(joint, axis, target);
}

void Stage::make_room() {
  mechanism_of.reserve(assemblies.size());
  for (Assembly& assembly : assemblies) {
    const std::size_t colliders = assembly.model->colliders.size();
    assembly.contacts.reserve(4 * colliders + 16);
    assembly.impacts.reserve(16 * colliders + 64);
    assembly.nearby.make_room(scenery.meshes.empty() ? 0 : 1024, scenery.convexes.size());
  }
  impacts.reserve(64 * assemblies.size());
}

void Stage::begin_frame() {
  for (Assembly& assembly : assemblies) {
    if (assembly.is_coarse()) --assembly.coarse_frames;
  }
  mechanism_of.assign(assemblies.size(), nullptr);
  const auto active = [&](int member) { return assemblies[member].active; };
  for (Mechanism& mechanism : mechanisms) {
    if (!std::ranges::all_of(mechanism.members(), active)) continue;
    for (const int member : mechanism.members()) mechanism_of[member] = &mechanism;
  }
}

void Stage::gather_impacts() {
  impacts.clear();
  for (Assembly& assembly : assemblies) {
    impacts.insert(impacts.end(), assembly.impacts.begin(), assembly.impacts.end());
    assembly.impacts.clear();
    if (assembly.active) continue;
    assembly.contacts.clear();
    assembly.coarse_frames = 0;
  }
}

}  // namespace pitwall

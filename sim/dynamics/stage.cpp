#include "sim/dynamics/stage.hpp"

namespace pitwall {

void Stage::command(std::size_t joint, std::size_t axis, double target) {
  for (Mechanism& mechanism : mechanisms) mechanism.command(joint, axis, target);
}

void Stage::begin_frame() {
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
    if (!assembly.active) assembly.contacts.clear();
  }
}

}  // namespace pitwall

#include "sim/dynamics/scene.hpp"

namespace pitwall {

void Scene::command(std::size_t joint, std::size_t axis, double target) {
  for (Mechanism& mechanism : mechanisms) mechanism.command(joint, axis, target);
}

void Scene::make_room() {
  mechanism_of.reserve(articulations.size());
  for (Articulation& articulation : articulations) {
    const std::size_t colliders = articulation.model->colliders.size();
    articulation.contacts.reserve(4 * colliders + 16);
    articulation.impacts.reserve(16 * colliders + 64);
    articulation.nearby.make_room(statics);
  }
  impacts.reserve(64 * articulations.size());
}

void Scene::begin_frame(Vec3 gravity) {
  for (Articulation& articulation : articulations) {
    articulation.gravity = articulation.timed ? Vec3{} : gravity;
    articulation.floor_zones = 0;
    if (articulation.is_coarse()) --articulation.coarse_frames;
    if (articulation.usual_work.loan_frames > 0) --articulation.usual_work.loan_frames;
  }
  mechanism_of.assign(articulations.size(), nullptr);
  const auto active = [&](int member) { return articulations[member].active; };
  for (Mechanism& mechanism : mechanisms) {
    if (!std::ranges::all_of(mechanism.members(), active)) continue;
    for (const int member : mechanism.members()) mechanism_of[member] = &mechanism;
  }
}

void Scene::gather_impacts() {
  impacts.clear();
  for (Articulation& articulation : articulations) {
    impacts.insert(impacts.end(), articulation.impacts.begin(), articulation.impacts.end());
    articulation.impacts.clear();
    if (!articulation.active) articulation.forget_surroundings();
  }
}

}  // namespace pitwall

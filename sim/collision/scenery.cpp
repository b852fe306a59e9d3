#include "sim/collision/scenery.hpp"

#include "sim/collision/triangle_mesh.hpp"

namespace pitwall {

void NearbyScenery::cover(const Scenery& scenery, const Bounds& needed, Vec3 ahead) {
  if (region_.contains(needed.grown(1e-6))) return;
  region_ = needed.swept(ahead).grown(0.1 * length(needed.half()));
  triangles_.clear();
  for (const Scenery::FixedMesh& fixed : scenery.meshes) {
    const TriangleMesh& mesh = fixed.mesh.indexed();
    mesh.find(to_local(fixed.frame, Frame{}) * region_, found_);
    for (const std::uint32_t index : found_) {
      Triangle& triangle = triangles_.emplace_back();
      for (std::size_t i = 0; i < 3; ++i) {
        triangle.corners[i] = fixed.frame * mesh.vertices()[mesh.triangles()[index][i]];
        triangle.bounds.add(triangle.corners[i]);
      }
      const auto& [a, b, c] = triangle.corners;
      triangle.normal = normalized(cross(b - a, c - a));
      triangle.inward = {normalized(cross(triangle.normal, b - a)),
                         normalized(cross(triangle.normal, c - b)),
                         normalized(cross(triangle.normal, a - c))};
      triangle.body = fixed.body;
    }
  }
  convexes_.clear();
  for (std::uint32_t i = 0; i < scenery.convexes.size(); ++i) {
    if (scenery.convexes[i].bounds.overlaps(region_)) convexes_.push_back(i);
  }
}

}  // namespace pitwall

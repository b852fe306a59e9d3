#include "sim/collision/scenery.hpp"

#include "sim/collision/triangle_mesh.hpp"

namespace pitwall {

void NearbyScenery::cover(const Scenery& scenery, const Bounds& needed, Vec3 ahead) {
  if (region_.contains(needed.grown(1e-6))) return;
  region_ = needed.swept(ahead).grown(0.1 * length(needed.half()));
  boxes_.clear();
  for (const Scenery::FixedMesh& fixed : scenery.meshes) {
    const TriangleMesh& mesh = TriangleMesh::of(fixed.mesh);
    mesh.find(to_local(fixed.frame, Frame{}) * region_, found_);
    const std::size_t count = boxes_.size() + found_.size();
    if (triangles_.size() < count) triangles_.resize(count);
    for (const std::uint32_t index : found_) {
      Triangle& triangle = triangles_[boxes_.size()];
      Box& box = boxes_.emplace_back();
      for (std::size_t i = 0; i < 3; ++i) {
        triangle.corners[i] = fixed.frame * mesh.vertices()[mesh.triangles()[index][i]];
        box.bounds.add(triangle.corners[i]);
      }
      triangle.body = fixed.body;
    }
  }
  convexes_.clear();
  for (std::uint32_t i = 0; i < scenery.convexes.size(); ++i) {
    if (scenery.convexes[i].bounds.overlaps(region_)) convexes_.push_back(i);
  }
}

void NearbyScenery::Triangle::find_planes() {
  const auto& [a, b, c] = corners;
  const Vec3 up = normalized(cross(b - a, c - a));
  const std::array directions{up, normalized(cross(up, b - a)), normalized(cross(up, c - b)),
                              normalized(cross(up, a - c))};
  for (int i = 0; i < 4; ++i) {
    x[i] = directions[i].x;
    y[i] = directions[i].y;
    z[i] = directions[i].z;
    offset[i] = dot(directions[i], corners[std::max(i - 1, 0)]);
  }
  rounded = {__builtin_convertvector(x, Four), __builtin_convertvector(y, Four),
             __builtin_convertvector(z, Four)};
}

}  // namespace pitwall

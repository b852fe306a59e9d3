#include "sim/collision/nearby_statics.hpp"

#include "sim/collision/triangle_mesh.hpp"

namespace pitwall {

void NearbyStatics::cover(const StaticGeometry& statics, const Bounds& needed, Vec3 ahead) {
  // Boxes are compared as floats, so one that rounding brings into reach must be held too.
  const Vec3 farthest = highest(needed.upper, -needed.lower);
  const Bounds padded = needed.grown(1e-6 * (1 + farthest.x + farthest.y + farthest.z));
  if (region_.contains(padded)) return;
  // A dart would gather metres of road that it never reaches.
  const double size = length(needed.half());
  const double share = 3 * size / std::max(length(ahead), 3 * size + 1e-9);
  region_ = padded.swept(ahead * share).grown(0.1 * size);
  held_before_ = held_;
  held_.clear();
  auto before = held_before_.begin();
  for (std::uint64_t mesh = 0; mesh < statics.meshes.size(); ++mesh) {
    const StaticGeometry::FixedMesh& fixed = statics.meshes[mesh];
    TriangleMesh::of(fixed.mesh).find(to_local(fixed.frame, Frame{}) * region_, found_);
    for (const std::uint32_t index : found_) {
      const std::uint64_t key = mesh << 32 | index;
      for (; before != held_before_.end() && before->key < key; ++before) {
        free_places_.push_back(before->triangle.place);
      }
      const bool kept = before != held_before_.end() && before->key == key;
      held_.push_back(kept ? *before++ : fetch(fixed, index, key));
    }
  }
  for (; before != held_before_.end(); ++before) free_places_.push_back(before->triangle.place);
  lay_out_boxes();
  convexes_.clear();
  for (std::uint32_t i = 0; i < statics.convexes.size(); ++i) {
    if (statics.convexes[i].bounds.overlaps(region_)) convexes_.push_back(i);
  }
}

void NearbyStatics::make_room(std::size_t triangles, std::size_t convexes) {
  convexes_.reserve(std::min<std::size_t>(convexes, 256));
  const auto reserve = [&](auto&... lists) { (lists.reserve(triangles), ...); };
  reserve(held_, held_before_, planes_, corners_, in_mesh_, free_places_, chosen_, found_);
  boxes_.reserve(triangles / 4);
}

NearbyStatics::Held NearbyStatics::fetch(const StaticGeometry::FixedMesh& fixed,
                                         std::uint32_t index, std::uint64_t key) {
  if (free_places_.empty()) {
    free_places_.push_back(static_cast<std::uint32_t>(planes_.size()));
    planes_.emplace_back();
    corners_.emplace_back();
    in_mesh_.emplace_back();
  }
  const std::uint32_t place = free_places_.back();
  free_places_.pop_back();
  const TriangleMesh& mesh = TriangleMesh::of(fixed.mesh);
  std::array<Vec3, 3>& corners = corners_[place];
  Bounds bounds;
  for (std::size_t i = 0; i < 3; ++i) {
    corners[i] = fixed.frame * mesh.vertices()[mesh.triangles()[index][i]];
    bounds.add(corners[i]);
  }
  const bool rotated = fixed.frame.axes.x != Mat3{}.x || fixed.frame.axes.y != Mat3{}.y;
  in_mesh_[place] = {rotated ? &fixed : nullptr, rotated ? mesh.triangle_bounds(index) : Bounds{}};
  any_rotated_ = any_rotated_ || rotated;
  Planes::find(corners, planes_[place]);
  return {key,
          {place, fixed.body, fixed.first_surface + mesh.surface_of(index)},
          narrowed(bounds.lower),
          narrowed(bounds.upper)};
}

void NearbyStatics::lay_out_boxes() {
  boxes_.resize((held_.size() + 3) / 4);
  for (std::size_t i = 0; i < held_.size(); ++i) {
    const auto put = [lane = i % 4](Triple<Four>& fours, Float3 value) {
      fours.x[lane] = value.x;
      fours.y[lane] = value.y;
      fours.z[lane] = value.z;
    };
    put(boxes_[i / 4].lower, held_[i].lower);
    put(boxes_[i / 4].upper, held_[i].upper);
    boxes_[i / 4].triangles[i % 4] = held_[i].triangle;
  }
  chosen_.resize(held_.size());
}

/// Without a branch on each box, which the processor could not foresee.
std::span<const NearbyStatics::Triangle> NearbyStatics::triangles_in(const Bounds& region) {
  const Triple<Four> lower = Lanes<4>::all(narrowed(region.lower));
  const Triple<Four> upper = Lanes<4>::all(narrowed(region.upper));
  std::size_t count = 0;
  for (std::size_t first = 0; first < held_.size(); first += 4) {
    const FourBoxes& four = boxes_[first / 4];
    const auto meets = (four.lower.x <= upper.x) & (lower.x <= four.upper.x) &
                       (four.lower.y <= upper.y) & (lower.y <= four.upper.y) &
                       (four.lower.z <= upper.z) & (lower.z <= four.upper.z);
    for (std::size_t lane = 0; lane < 4 && first + lane < held_.size(); ++lane) {
      chosen_[count] = four.triangles[lane];
      count += meets[lane] & 1;
    }
  }
  if (any_rotated_) {
    // Such a triangle may be held or not, by where the body has been, unless its mesh's tree would
    // find it from this very region.
    const auto is_chance = [&](Triangle triangle) {
      const auto& [mesh, bounds] = in_mesh_[triangle.place];
      return mesh != nullptr && !bounds.overlaps(to_local(mesh->frame, Frame{}) * region);
    };
    count -= std::ranges::remove_if(std::span(chosen_).first(count), is_chance).size();
  }
  for (const Triangle triangle : std::span(chosen_).first(count)) {
    __builtin_prefetch(&planes(triangle).x);
    __builtin_prefetch(&planes(triangle).z);
  }
  return std::span(chosen_).first(count);
}

void NearbyStatics::Planes::find(const std::array<Vec3, 3>& corners, Planes& planes) {
  auto& [x, y, z, offset] = planes;
  const auto& [a, b, c] = corners;
  const Vec3 up = cross(b - a, c - a);
  const std::array ways{up, cross(up, b - a), cross(up, c - b), cross(up, a - c)};
  x = Numbers{ways[0].x, ways[1].x, ways[2].x, ways[3].x};
  y = Numbers{ways[0].y, ways[1].y, ways[2].y, ways[3].y};
  z = Numbers{ways[0].z, ways[1].z, ways[2].z, ways[3].z};
  Numbers scale = x * x + y * y + z * z;
  for (int i = 0; i < 4; ++i) scale[i] = 1 / std::sqrt(std::max(scale[i], 1e-300));
  x *= scale;
  y *= scale;
  z *= scale;
  offset = x * Numbers{a.x, a.x, b.x, c.x} + y * Numbers{a.y, a.y, b.y, c.y} +
           z * Numbers{a.z, a.z, b.z, c.z};
}

}  // namespace pitwall

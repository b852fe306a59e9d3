#include "sim/collision/nearby_statics.hpp"

#include <utility>

#include "sim/collision/triangle_mesh.hpp"

namespace pitwall {
namespace {

/// As many as a race track may have in one region. Pages that are never used cost no memory.
constexpr std::size_t triangles_near_a_body = 3072;

}  // namespace

NearbyStatics::Scratch::Scratch() {
  held_before_.reserve(triangles_near_a_body / 4);
  found_.reserve(triangles_near_a_body);
  chosen_.reserve(triangles_near_a_body);
}

void NearbyStatics::make_room(const StaticGeometry& statics) {
  convexes_.reserve(std::min<std::size_t>(statics.convexes.size(), 256));
  if (statics.meshes.empty()) return;
  boxes_.reserve(triangles_near_a_body / 4);
  places_.reserve(triangles_near_a_body);
  free_places_.reserve(triangles_near_a_body);
}

void NearbyStatics::cover(const StaticGeometry& statics, const Bounds& needed, Vec3 ahead,
                          Scratch& scratch) {
  // Boxes are compared as floats, so one that rounding brings into reach must be held too.
  const Vec3 farthest = highest(needed.upper, -needed.lower);
  const Bounds padded = needed.grown(1e-6 * (1 + farthest.x + farthest.y + farthest.z));
  if (region_.contains(padded)) return;
  // A dart would gather metres of road that it never reaches.
  const double size = length(needed.half());
  const double share = 3 * size / std::max(length(ahead), 3 * size + 1e-9);
  region_ = padded.swept(ahead * share).grown(0.1 * size);

  const std::vector<FourBoxes>& before = scratch.held_before_ = boxes_;
  const std::size_t held_before = std::exchange(held_, 0);
  boxes_.clear();
  std::size_t next = 0;
  const auto free_below = [&](std::uint64_t key) {
    for (; next < held_before && before[next / 4].keys[next % 4] < key; ++next) {
      free_places_.push_back(before[next / 4].triangles[next % 4].place);
    }
  };
  for (std::uint64_t mesh = 0; mesh < statics.meshes.size(); ++mesh) {
    const StaticGeometry::FixedMesh& fixed = statics.meshes[mesh];
    TriangleMesh::of(fixed.mesh).find(to_local(fixed.frame, Frame{}) * region_, scratch.found_);
    for (const std::uint32_t index : scratch.found_) {
      const std::uint64_t key = mesh << 32 | index;
      free_below(key);
      if (next == held_before || before[next / 4].keys[next % 4] != key) {
        fetch(fixed, index, key);
        continue;
      }
      const auto& [lower, upper, triangles, keys] = before[next / 4];
      const std::size_t lane = next++ % 4;
      hold(triangles[lane], key, {lower.x[lane], lower.y[lane], lower.z[lane]},
           {upper.x[lane], upper.y[lane], upper.z[lane]});
    }
  }
  free_below(~std::uint64_t{0});
  convexes_.clear();
  for (std::uint32_t i = 0; i < statics.convexes.size(); ++i) {
    if (statics.convexes[i].bounds.overlaps(region_)) convexes_.push_back(i);
  }
}

void NearbyStatics::hold(Triangle triangle, std::uint64_t key, Float3 lower, Float3 upper) {
  const std::size_t lane = held_++ % 4;
  FourBoxes& four = lane == 0 ? boxes_.emplace_back() : boxes_.back();
  const auto put = [lane](Triple<Four>& fours, Float3 value) {
    fours.x[lane] = value.x;
    fours.y[lane] = value.y;
    fours.z[lane] = value.z;
  };
  put(four.lower, lower);
  put(four.upper, upper);
  four.triangles[lane] = triangle;
  four.keys[lane] = key;
}

void NearbyStatics::fetch(const StaticGeometry::FixedMesh& fixed, std::uint32_t index,
                          std::uint64_t key) {
  if (free_places_.empty()) {
    free_places_.push_back(static_cast<std::uint32_t>(places_.size()));
    places_.emplace_back();
  }
  const TriangleMesh& mesh = TriangleMesh::of(fixed.mesh);
  const Triangle triangle{free_places_.back(), fixed.body,
                          fixed.first_surface + mesh.surface_of(index)};
  free_places_.pop_back();
  Place& place = places_[triangle.place];
  Bounds bounds;
  for (std::size_t i = 0; i < 3; ++i) {
    place.corners[i] = fixed.frame * mesh.vertices()[mesh.triangles()[index][i]];
    bounds.add(place.corners[i]);
  }
  const bool rotated = fixed.frame.axes.x != Mat3{}.x || fixed.frame.axes.y != Mat3{}.y;
  place.rotated_mesh = rotated ? &fixed : nullptr;
  if (rotated) place.in_rotated_mesh = mesh.triangle_bounds(index);
  any_rotated_ = any_rotated_ || rotated;
  Planes::find(place.corners, place.planes);
  hold(triangle, key, narrowed(bounds.lower), narrowed(bounds.upper));
}

/// Without a branch on each box, which the processor could not foresee.
std::span<const NearbyStatics::Triangle> NearbyStatics::triangles_in(const Bounds& region,
                                                                     Scratch& scratch) const {
  if (scratch.chosen_.size() < held_) scratch.chosen_.resize(held_);
  const std::span<Triangle> chosen = scratch.chosen_;
  const Triple<Four> lower = Lanes<4>::all(narrowed(region.lower));
  const Triple<Four> upper = Lanes<4>::all(narrowed(region.upper));
  std::size_t count = 0;
  for (std::size_t first = 0; first < held_; first += 4) {
    const FourBoxes& four = boxes_[first / 4];
    const auto meets = (four.lower.x <= upper.x) & (lower.x <= four.upper.x) &
                       (four.lower.y <= upper.y) & (lower.y <= four.upper.y) &
                       (four.lower.z <= upper.z) & (lower.z <= four.upper.z);
    for (std::size_t lane = 0; lane < 4 && first + lane < held_; ++lane) {
      chosen[count] = four.triangles[lane];
      count += meets[lane] & 1;
    }
  }
  if (any_rotated_) {
    // Such a triangle may be held or not, by where the body has been, unless its mesh's tree would
    // find it from this very region.
    const auto is_chance = [&](Triangle triangle) {
      const Place& place = places_[triangle.place];
      return place.rotated_mesh != nullptr &&
             !place.in_rotated_mesh.overlaps(to_local(place.rotated_mesh->frame, Frame{}) * region);
    };
    count -= std::ranges::remove_if(chosen.first(count), is_chance).size();
  }
  for (const Triangle triangle : chosen.first(count)) {
    __builtin_prefetch(&planes(triangle).x);
    __builtin_prefetch(&planes(triangle).z);
  }
  return chosen.first(count);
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

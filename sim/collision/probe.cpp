#include "sim/collision/probe.hpp"

namespace pitwall {

void ProbeBlock::add(const Bounds& bounds, Vec3 cylinder_axis, double cylinder_half_length,
                     double cylinder_radius) {
  const auto put = [&](Column& column, double value) {
    column.lane[lanes] = static_cast<float>(value);
  };
  const auto put_vector = [&](Triple<Column>& columns, Vec3 value) {
    put(columns.x, value.x);
    put(columns.y, value.y);
    put(columns.z, value.z);
  };
  put_vector(centre, bounds.centre());
  put_vector(half, bounds.half());
  put_vector(axis, cylinder_axis);
  put(half_length, cylinder_half_length);
  put(radius, cylinder_radius);
  put(reach, length(bounds.half()));
  put(offset, length(bounds.centre()));
  ++lanes;
}

std::span<const ProbeFace> find_probe_faces(const Frame& frame, const Bounds& region,
                                            const Bounds& in_world, const StaticGeometry& statics,
                                            const NearbyStatics& nearby,
                                            NearbyStatics::Scratch& scratch,
                                            std::vector<ProbeFace>& room) {
  using L = Lanes<4>;
  const Axes<float> axes = narrowed(frame.axes);
  const auto triangles = nearby.triangles_in(in_world, scratch);
  if (room.size() <= triangles.size()) room.resize(triangles.size() + 1);
  ProbeFace* next = room.data();
  if (statics.ground && in_world.lower.y <= 0) {
    *next++ = {Four{axes.x.y},
               Four{axes.y.y},
               Four{axes.z.y},
               Four{static_cast<float>(-frame.origin.y), -1, -1, -1},
               static_cast<float>(*statics.ground),
               -1};
  }
  const Axes<Four> turn{L::all(axes.x), L::all(axes.y), L::all(axes.z)};
  const L::Vector middle = L::all(narrowed(region.centre()));
  const L::Vector half = L::all(narrowed(region.half()));
  const Vec3 origin = frame.origin;
  const L::Mask own_plane{-1, 0, 0, 0};
  for (const NearbyStatics::Triangle triangle : triangles) {
    const NearbyStatics::Planes& planes = nearby.planes(triangle);
    const L::Vector in_world_axes = planes.rounded();
    const L::Vector normals{dot(turn.x, in_world_axes), dot(turn.y, in_world_axes),
                            dot(turn.z, in_world_axes)};
    const Four offset = planes.offsets_from(origin);
    const Four height = dot(normals, middle) - offset;
    const Four reach = dot(L::abs(normals), half);
    if (L::any((height + reach < 0.0F) | ((height > reach) & own_plane))) continue;
    // Without this, the heading would decide how many slivers are counted as work.
    const auto& [a, b, c] = nearby.corners(triangle);
    const Float3 p = narrowed(a - origin), q = narrowed(b - origin), r = narrowed(c - origin);
    const L::Vector corners{Four{p.x, q.x, r.x, r.x}, Four{p.y, q.y, r.y, r.y},
                            Four{p.z, q.z, r.z, r.z}};
    const L::Vector seen = turn.undo(corners) - middle;
    const auto meets = [](Four along, Four size) {
      return L::any(along <= size) && L::any(along >= -size);
    };
    if (!meets(seen.x, half.x) || !meets(seen.y, half.y) || !meets(seen.z, half.z)) continue;
    *next++ = {normals.x,
               normals.y,
               normals.z,
               offset,
               static_cast<float>(triangle.body),
               static_cast<float>(triangle.surface)};
  }
  return {room.data(), next};
}

}  // namespace pitwall

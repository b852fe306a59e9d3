#include "sim/collision/triangle_mesh.hpp"

#include <numeric>
#include <tuple>

#include "sim/collision/physics_settings.hpp"
#include "sim/math/bytes.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/disjoint_sets.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t leaf_size = 4;
constexpr std::uint32_t unused_vertex = 0xffffffff;

/// For each vertex, the first one at the same place.
std::vector<std::uint32_t> first_equal_vertices(std::span<const Vec3> vertices) {
  std::vector<std::uint32_t> order(vertices.size());
  std::iota(order.begin(), order.end(), 0U);
  std::ranges::sort(order, {}, [&](std::uint32_t i) {
    return std::tuple(vertices[i].x, vertices[i].y, vertices[i].z, i);
  });
  std::vector<std::uint32_t> first(vertices.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    const bool repeats = i > 0 && vertices[order[i]] == vertices[order[i - 1]];
    first[order[i]] = repeats ? first[order[i - 1]] : order[i];
  }
  return first;
}

/// Under 10 nm across, rounding decides a triangle's normal.
bool has_area(Vec3 a, Vec3 b, Vec3 c) {
  const double longest = std::max({squared(b - a), squared(c - b), squared(a - c)});
  return squared(cross(b - a, c - a)) > 1e-16 * longest;
}

std::vector<std::uint32_t> find_smooth_surfaces(std::span<const Vec3> vertices,
                                                std::span<const Mesh::Triangle> triangles) {
  std::vector<std::pair<std::uint64_t, std::uint32_t>> edges;
  std::vector<Vec3> normals;
  edges.reserve(3 * triangles.size());
  normals.reserve(triangles.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) {
    const auto [a, b, c] = triangles[t];
    normals.push_back(normalized(cross(vertices[b] - vertices[a], vertices[c] - vertices[a])));
    for (const auto& [from, to] : {std::pair{a, b}, {b, c}, {c, a}}) {
      edges.emplace_back(std::uint64_t{std::min(from, to)} << 32 | std::max(from, to), t);
    }
  }
  std::ranges::sort(edges);
  DisjointSets sets;
  sets.reset(triangles.size());
  for (std::size_t i = 1; i < edges.size(); ++i) {
    const auto [edge, a] = edges[i - 1];
    const std::uint32_t b = edges[i].second;
    if (edge == edges[i].first && length(cross(normals[a], normals[b])) <= physics.smooth_crease) {
      sets.join(a, b);
    }
  }
  std::vector<std::uint32_t> surfaces(triangles.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) surfaces[t] = sets.first_of(t);
  return surfaces;
}

}  // namespace

Result<Mesh> Mesh::build(std::span<const Vec3> vertices, std::span<const Triangle> triangles) {
  const StandardFloatMode mode;
  if (triangles.size() > max_triangles) {
    return Error{"triangles", "a mesh may have " + std::to_string(max_triangles) + ", not " +
                                  std::to_string(triangles.size())};
  }
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    if (auto error = check_vector("", vertices[i])) {
      return Error{item_path("vertices", std::to_string(i)), error->cause};
    }
  }
  const std::vector<std::uint32_t> first_equal = first_equal_vertices(vertices);
  std::vector<std::uint32_t> renumbered(vertices.size(), unused_vertex);
  std::vector<Vec3> kept_vertices;
  std::vector<Triangle> kept_triangles;
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    Triangle triangle = triangles[i];
    if (const std::uint32_t last = std::ranges::max(triangle); last >= vertices.size()) {
      return Error{item_path("triangles", std::to_string(i)),
                   "names vertex " + std::to_string(last) + ", but there are only " +
                       std::to_string(vertices.size())};
    }
    if (!has_area(vertices[triangle[0]], vertices[triangle[1]], vertices[triangle[2]])) continue;
    for (std::uint32_t& corner : triangle) {
      std::uint32_t& number = renumbered[first_equal[corner]];
      if (number == unused_vertex) {
        number = static_cast<std::uint32_t>(kept_vertices.size());
        kept_vertices.push_back(vertices[first_equal[corner]]);
      }
      corner = number;
    }
    kept_triangles.push_back(triangle);
  }
  if (kept_triangles.empty()) return Error{"triangles", "none has any area"};
  return Mesh(std::make_shared<TriangleMesh>(std::move(kept_vertices), std::move(kept_triangles)));
}

std::span<const Vec3> Mesh::vertices() const { return indexed_->vertices(); }
std::span<const Mesh::Triangle> Mesh::triangles() const { return indexed_->triangles(); }

TriangleMesh::TriangleMesh(std::vector<Vec3> vertices, std::vector<Mesh::Triangle> triangles)
    : vertices_(std::move(vertices)), triangles_(std::move(triangles)), order_(triangles_.size()) {
  std::iota(order_.begin(), order_.end(), 0U);
  std::vector<Vec3> centres;
  centres.reserve(order_.size());
  for (const std::uint32_t triangle : order_) centres.push_back(triangle_bounds(triangle).centre());
  build_node(0, static_cast<std::uint32_t>(order_.size()), centres);
  surfaces_ = find_smooth_surfaces(vertices_, triangles_);

  std::vector<std::uint8_t> bytes;
  ByteWriter write(bytes);
  for (const Vec3 vertex : vertices_) write(vertex);
  for (const Mesh::Triangle& triangle : triangles_) write(triangle[0], triangle[1], triangle[2]);
  content_hash_ = hash_bytes(bytes);
}

Bounds TriangleMesh::triangle_bounds(std::uint32_t triangle) const {
  Bounds bounds;
  for (const std::uint32_t corner : triangles_[triangle]) bounds.add(vertices_[corner]);
  return bounds;
}

void TriangleMesh::build_node(std::uint32_t first, std::uint32_t count,
                              const std::vector<Vec3>& centres) {
  const std::size_t index = nodes_.size();
  nodes_.emplace_back();
  const std::span<std::uint32_t> members(order_.data() + first, count);
  Bounds bounds;
  if (count <= leaf_size) {
    for (const std::uint32_t triangle : members) bounds.add(triangle_bounds(triangle));
  } else {
    Bounds spread;
    for (const std::uint32_t triangle : members) spread.add(centres[triangle]);
    const Vec3 size = spread.half();
    const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
    const std::uint32_t half = count / 2;
    std::ranges::nth_element(members, members.begin() + half, {},
                             [&](std::uint32_t i) { return component(centres[i], axis); });
    build_node(first, half, centres);
    build_node(first + half, count - half, centres);
    bounds = nodes_[index + 1].bounds;
    bounds.add(nodes_[nodes_[index + 1].after].bounds);
  }
  nodes_[index] = {bounds, first, count, static_cast<std::uint32_t>(nodes_.size())};
}

void TriangleMesh::find(const Bounds& region, std::vector<std::uint32_t>& found) const {
  found.clear();
  for_each_in(region, [&](std::uint32_t triangle) { found.push_back(triangle); });
  // A comparison of its own, or the linker may pick an unoptimised copy of the sort.
  std::ranges::sort(found, [](std::uint32_t a, std::uint32_t b) { return a < b; });
}

}  // namespace pitwall

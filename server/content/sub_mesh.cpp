#include "server/content/sub_mesh.hpp"

#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "server/content/convex_hull.hpp"
#include "sim/math/bounds.hpp"

namespace pitwall {
namespace {

/// Whether each edge of a welded mesh is used an even number of times.
bool is_closed(const SubMesh& mesh) {
  std::vector<std::pair<std::uint32_t, std::uint32_t>> edges;
  for (const Mesh::Triangle& triangle : mesh.triangles) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto [low, high] = std::minmax(triangle[i], triangle[(i + 1) % 3]);
      if (low != high) edges.emplace_back(low, high);
    }
  }
  std::ranges::sort(edges);
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    if (i + 1 == edges.size() || edges[i] != edges[i + 1]) return false;
  }
  return true;
}

}  // namespace

SubMesh welded(std::span<const SubMesh> pieces) {
  SubMesh whole{pieces.front().name, pieces.front().object};
  std::vector<std::vector<bool>> used;
  for (const SubMesh& piece : pieces) {
    std::vector<bool>& marks = used.emplace_back(piece.vertices.size());
    for (const Mesh::Triangle& triangle : piece.triangles) {
      for (const std::uint32_t corner : triangle) marks[corner] = true;
    }
    for (std::size_t i = 0; i < marks.size(); ++i) {
      // Adding zero turns -0 into 0, so that they bake alike.
      if (marks[i]) whole.vertices.push_back(piece.vertices[i] + Vec3{});
    }
  }
  whole.vertices = distinct_points(std::move(whole.vertices));

  for (std::size_t p = 0; p < pieces.size(); ++p) {
    std::vector<std::uint32_t> places(pieces[p].vertices.size());
    for (std::size_t i = 0; i < places.size(); ++i) {
      if (!used[p][i]) continue;
      const auto place = std::ranges::lower_bound(whole.vertices, pieces[p].vertices[i], precedes);
      places[i] = static_cast<std::uint32_t>(place - whole.vertices.begin());
    }
    for (Mesh::Triangle triangle : pieces[p].triangles) {
      for (std::uint32_t& corner : triangle) corner = places[corner];
      std::ranges::rotate(triangle, std::ranges::min_element(triangle));
      whole.triangles.push_back(triangle);
    }
  }
  std::ranges::sort(whole.triangles);
  return whole;
}

std::vector<SubMesh> solids_of(std::span<const SubMesh> pieces) {
  std::vector<SubMesh> solids;
  std::map<int, std::vector<SubMesh>> open_by_object;
  for (const SubMesh& piece : pieces) {
    SubMesh mesh = welded({&piece, 1});
    (is_closed(mesh) ? solids : open_by_object[piece.object]).push_back(std::move(mesh));
  }
  for (const auto& [object, open] : open_by_object) solids.push_back(welded(open));
  return solids;
}

double extent_of(std::span<const Vec3> points) {
  Bounds bounds;
  for (const Vec3 point : points) bounds.add(point);
  const Vec3 half = bounds.half();
  return 2 * std::max({half.x, half.y, half.z});
}

bool is_flat(std::span<const Vec3> points) {
  if (points.size() < 4) return true;
  const Vec3 first = points.front();
  const auto furthest = [&](auto distance) {
    return std::ranges::max(points, {}, [&](Vec3 point) { return distance(point - first); }) -
           first;
  };
  const Vec3 along = furthest([](Vec3 to) { return length(to); });
  const Vec3 normal = cross(along, furthest([&](Vec3 to) { return length(cross(along, to)); }));
  const auto height = [&](Vec3 to) { return std::abs(dot(normal, to)); };
  return height(furthest(height)) <= 1e-6 * (length(first) + length(along)) * length(normal);
}

Error with_art_advice(Error error) {
  error.cause += R"(; use less art, or give a look's shape "art": false)";
  return error;
}

std::string too_many_triangles(std::size_t most) {
  return fmt::format("has more than the {} triangles that there is room for; decimate it", most);
}

}  // namespace pitwall

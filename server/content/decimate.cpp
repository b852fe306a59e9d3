#include "server/content/decimate.hpp"

#include <algorithm>
#include <array>
#include <utility>

// Slides a vertex along an edge into its neighbour, which removes it and the edge's triangles. A
// removed vertex then rides on the triangle under it, and vetoes any change that would leave it.
namespace pitwall {
namespace {

/// The length of a car: longer edges cost nothing, and make the search tree's boxes overlap.
constexpr double longest_collapse = 0.25;
constexpr double least_tilt_cosine = 0.99996192;  // Of 0.5 deg.
constexpr std::size_t largest_fan = 16;
constexpr int most_passes = 64;

/// What a triangle would become.
struct MovedFace {
  std::uint32_t triangle;
  std::array<Vec3, 3> corners;
  Vec3 normal;
  std::array<Vec3, 3> inward;

  [[nodiscard]] bool carries(Vec3 point) const {
    if (std::abs(dot(normal, point - corners[0])) > decimation_tolerance) return false;
    for (std::size_t i = 0; i < 3; ++i) {
      if (dot(inward[i], point - corners[i]) < -decimation_tolerance / 8) return false;
    }
    return true;
  }
};

struct Spoke {
  double length;
  std::uint32_t end;
  int triangles;  ///< 1 on the mesh's outline, and 2 inside it.
};

class Decimator {
 public:
  explicit Decimator(const Mesh& mesh)
      : vertices_(mesh.vertices()),
        triangles_(mesh.triangles().begin(), mesh.triangles().end()),
        fans_(vertices_.size()),
        riders_(triangles_.size()),
        alive_(triangles_.size(), true) {
    for (std::uint32_t i = 0; i < triangles_.size(); ++i) {
      const auto [a, b, c] = triangles_[i];
      first_normals_.push_back(
          normalized(cross(vertices_[b] - vertices_[a], vertices_[c] - vertices_[a])));
      for (const std::uint32_t corner : triangles_[i]) fans_[corner].push_back(i);
    }
  }

  SubMesh run() {
    // The pass in which a vertex's fan last changed. It rests for that pass, so that the mesh
    // coarsens evenly, and is tried in the next.
    std::vector<int> changed_in(vertices_.size(), -1);
    for (int pass = 0; pass < most_passes; ++pass) {
      for (std::uint32_t vertex = 0; vertex < vertices_.size(); ++vertex) {
        if (changed_in[vertex] != pass - 1 || !try_to_remove(vertex)) continue;
        for (const Spoke& spoke : spokes_) changed_in[spoke.end] = pass;
      }
    }
    SubMesh left{.vertices = {vertices_.begin(), vertices_.end()}};
    for (std::size_t i = 0; i < triangles_.size(); ++i) {
      if (alive_[i]) left.triangles.push_back(triangles_[i]);
    }
    return welded({&left, 1});
  }

 private:
  bool try_to_remove(std::uint32_t vertex) {
    if (fans_[vertex].size() > largest_fan) return false;
    find_spokes(vertex);
    if (std::ranges::any_of(spokes_, [](const Spoke& s) { return s.triangles > 2; })) return false;
    const bool on_outline = std::ranges::count(spokes_, 1, &Spoke::triangles) > 0;
    if (on_outline && !outline_is_straight(vertex)) return false;
    const auto way = std::ranges::find_if(spokes_, [&](const Spoke& spoke) {
      return spoke.length < longest_collapse && (!on_outline || spoke.triangles == 1) &&
             fans_[spoke.end].size() + fans_[vertex].size() <= largest_fan + 4 &&
             move_faces(vertex, spoke.end) && seat_riders(vertex);
    });
    if (way == spokes_.end()) return false;
    collapse(vertex, way->end);
    return true;
  }

  /// Shortest first.
  void find_spokes(std::uint32_t vertex) {
    spokes_.clear();
    for (const std::uint32_t triangle : fans_[vertex]) {
      for (const std::uint32_t end : triangles_[triangle]) {
        if (end == vertex) continue;
        if (const auto known = std::ranges::find(spokes_, end, &Spoke::end);
            known != spokes_.end()) {
          ++known->triangles;
        } else {
          spokes_.push_back({length(vertices_[end] - vertices_[vertex]), end, 1});
        }
      }
    }
    std::ranges::sort(spokes_, {}, [](const Spoke& s) { return std::pair(s.length, s.end); });
  }

  /// Riders stop an outline from shrinking, but not from growing.
  [[nodiscard]] bool outline_is_straight(std::uint32_t vertex) const {
    std::vector<Vec3> ends;
    for (const Spoke& spoke : spokes_) {
      if (spoke.triangles == 1) ends.push_back(vertices_[spoke.end]);
    }
    return ends.size() == 2 && length(cross(vertices_[vertex] - ends[0],
                                            normalized(ends[1] - ends[0]))) <= decimation_tolerance;
  }

  bool move_faces(std::uint32_t from, std::uint32_t to) {
    moved_.clear();
    for (const std::uint32_t triangle : fans_[from]) {
      const Mesh::Triangle& corners = triangles_[triangle];
      if (std::ranges::count(corners, to) > 0) continue;
      MovedFace face{triangle};
      auto& at = face.corners;
      for (std::size_t i = 0; i < 3; ++i) at[i] = vertices_[corners[i] == from ? to : corners[i]];
      const Vec3 area = cross(at[1] - at[0], at[2] - at[0]);
      face.normal = normalized(area, {});
      if (dot(face.normal, first_normals_[triangle]) < least_tilt_cosine) return false;
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3 edge = at[(i + 1) % 3] - at[i];
        const double edge_length = length(edge);
        // Rounding would decide the normal of a sliver.
        if (dot(area, face.normal) < 10 * decimation_tolerance * edge_length) return false;
        face.inward[i] = cross(face.normal, edge) / edge_length;
      }
      moved_.push_back(face);
    }
    return true;
  }

  bool seat_riders(std::uint32_t vertex) {
    seats_.clear();
    const auto seat = [&](std::uint32_t rider) {
      const auto face = std::ranges::find_if(
          moved_, [&](const MovedFace& each) { return each.carries(vertices_[rider]); });
      if (face != moved_.end()) seats_.emplace_back(rider, face->triangle);
      return face != moved_.end();
    };
    return seat(vertex) && std::ranges::all_of(fans_[vertex], [&](std::uint32_t triangle) {
             return std::ranges::all_of(riders_[triangle], seat);
           });
  }

  void collapse(std::uint32_t from, std::uint32_t to) {
    for (const std::uint32_t triangle : std::exchange(fans_[from], {})) {
      Mesh::Triangle& corners = triangles_[triangle];
      if (std::ranges::count(corners, to) > 0) {
        alive_[triangle] = false;
        riders_[triangle] = std::vector<std::uint32_t>();
        for (const std::uint32_t corner : corners) std::erase(fans_[corner], triangle);
      } else {
        riders_[triangle].clear();
        std::ranges::replace(corners, from, to);
        fans_[to].push_back(triangle);
      }
    }
    for (const auto& [rider, triangle] : seats_) riders_[triangle].push_back(rider);
  }

  std::span<const Vec3> vertices_;
  std::vector<Mesh::Triangle> triangles_;
  std::vector<Vec3> first_normals_;
  std::vector<std::vector<std::uint32_t>> fans_;    ///< The triangles at each vertex.
  std::vector<std::vector<std::uint32_t>> riders_;  ///< The removed vertices on each triangle.
  std::vector<bool> alive_;

  // Of the collapse that is being tried.
  std::vector<Spoke> spokes_;
  std::vector<MovedFace> moved_;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> seats_;
};

}  // namespace

SubMesh decimated(const Mesh& mesh) { return Decimator(mesh).run(); }

}  // namespace pitwall

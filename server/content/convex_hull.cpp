#include "server/content/convex_hull.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include <fmt/core.h>
#include <libqhull_r/qhull_ra.h>

namespace pitwall {
namespace {

/// Facets this near to one plane, as a share of the hull's size, are one face. It covers the
/// rounding of a modelling tool's 32-bit floats.
constexpr double coplanar_share = 2e-7;
constexpr double flat_share = 1e-5;

/// One run of qhull, over points that are moved and scaled to about the unit cube.
class QhullRun {
 public:
  QhullRun(std::span<const Vec3> points, std::string_view options) {
    double size = 0;
    for (const Vec3 point : points) size = std::max(size, length(point - points[0]));
    for (const Vec3 point : points) {
      const Vec3 scaled = (point - points[0]) / size;
      coordinates_.insert(coordinates_.end(), {scaled.x, scaled.y, scaled.z});
    }
    std::string command = fmt::format("qhull Pp C-{} {}", coplanar_share, options);
    qh_zero(qh_.get(), log_);
    status_ = qh_new_qhull(qh_.get(), 3, static_cast<int>(points.size()), coordinates_.data(),
                           False, command.data(), nullptr, log_);
  }

  ~QhullRun() {
    int unfreed_blocks = 0;
    int unfreed_bytes = 0;
    qh_freeqhull(qh_.get(), False);
    qh_memfreeshort(qh_.get(), &unfreed_blocks, &unfreed_bytes);
    if (log_ != nullptr) std::fclose(log_);
    std::free(log_text_);
  }
  QhullRun(const QhullRun&) = delete;
  QhullRun& operator=(const QhullRun&) = delete;

  [[nodiscard]] bool found_a_solid() const {
    if (status_ != qh_ERRnone) return false;
    qh_getarea(qh_.get(), qh_->facet_list);
    return qh_->totvol > flat_share * qh_->totarea;
  }

  /// Indices into the points, anticlockwise as seen from outside.
  [[nodiscard]] std::vector<std::vector<std::uint32_t>> faces() const {
    std::vector<std::vector<std::uint32_t>> all;
    for (facetT* facet = qh_->facet_list; facet->next != nullptr; facet = facet->next) {
      setT* corners = qh_facet3vertex(qh_.get(), facet);
      std::vector<std::uint32_t>& face = all.emplace_back();
      for (int i = 0; i < qh_setsize(qh_.get(), corners); ++i) {
        face.push_back(qh_pointid(qh_.get(), SETelemt_(corners, i, vertexT)->point));
      }
      qh_settempfree(qh_.get(), &corners);
      if (dot(area_of(face), {facet->normal[0], facet->normal[1], facet->normal[2]}) < 0) {
        std::ranges::reverse(face);
      }
    }
    return all;
  }

 private:
  [[nodiscard]] Vec3 area_of(const std::vector<std::uint32_t>& face) const {
    const auto corner = [&](std::size_t i) {
      const double* at = &coordinates_[std::size_t{3} * face[i]];
      return Vec3{at[0], at[1], at[2]};
    };
    Vec3 area;
    for (std::size_t i = 2; i < face.size(); ++i) {
      area += cross(corner(i - 1) - corner(0), corner(i) - corner(0));
    }
    return area;
  }

  std::unique_ptr<qhT> qh_ = std::make_unique<qhT>();
  std::vector<double> coordinates_;
  // Without a stream of its own, qhull explains a failure at length on stderr.
  char* log_text_ = nullptr;
  std::size_t log_size_ = 0;
  std::FILE* log_ = open_memstream(&log_text_, &log_size_);
  int status_ = qh_ERRnone;
};

Hull canonical_hull(std::span<const Vec3> points, std::vector<std::vector<std::uint32_t>> faces) {
  std::vector<std::uint32_t> used;
  for (const auto& face : faces) used.insert(used.end(), face.begin(), face.end());
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());

  Hull hull;
  for (const std::uint32_t point : used) hull.vertices.push_back(points[point]);
  for (auto& face : faces) {
    for (std::uint32_t& corner : face) {
      corner = static_cast<std::uint32_t>(std::ranges::lower_bound(used, corner) - used.begin());
    }
    std::ranges::rotate(face, std::ranges::min_element(face));
  }
  std::ranges::sort(faces);
  hull.faces = std::move(faces);
  return hull;
}

Result<Hull> hull_with_options(std::vector<Vec3> points, std::string_view options) {
  points = distinct_points(std::move(points));
  if (points.size() < 4) return Error{"", "needs at least 4 different points"};
  if (std::ranges::any_of(points, [](Vec3 point) { return !(length(point) < 1e9); })) {
    return Error{"", "has a point that is too far out"};
  }
  const QhullRun run(points, options);
  if (!run.found_a_solid()) return Error{"", "is flat; a convex shape needs some thickness"};
  return canonical_hull(points, run.faces());
}

}  // namespace

std::vector<Vec3> distinct_points(std::vector<Vec3> points) {
  std::ranges::sort(points, [](Vec3 a, Vec3 b) { return precedes(a, b); });
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return points;
}

Result<Hull> convex_hull(std::vector<Vec3> points) {
  return hull_with_options(std::move(points), "");
}

Result<Hull> simplified_hull(std::vector<Vec3> points) {
  // Q9 takes the furthest point next, and TA stops after so many beyond the first four.
  return hull_with_options(std::move(points), fmt::format("Q9 TA{}", Hull::max_vertices - 4));
}

}  // namespace pitwall

#include "sim/collision/contact_patch.hpp"

namespace pitwall {
namespace {

constexpr double same_place = 2e-5;
constexpr double same_depth = 2e-6;
/// A face that leans further than this from the normal only touches by an edge.
constexpr double least_facing = 0.05;
/// The sine of the widest angle at which two edges touch along a line.
constexpr double parallel_edges = 0.05;

/// `subject` within the outline of `face`, with each point's distance from it along `normal`.
void over_face(Polygon subject, const Feature& face, Vec3 normal, PatchPoints& points) {
  const Polygon& corners = face.corners;
  const double winding = dot(cross(corners[1] - corners[0], corners[2] - corners[0]), normal);
  const Vec3 turning = winding < 0 ? -normal : normal;
  for (std::size_t i = 0; i < corners.size() && !subject.empty(); ++i) {
    const Vec3 inward = cross(turning, corners[i + 1 == corners.size() ? 0 : i + 1] - corners[i]);
    clip(subject, inward, dot(inward, corners[i]) - 1e-9 * length(inward));
  }
  const Vec3 rise = face.normal / dot(normal, face.normal);
  for (const Vec3 p : subject) points.push_back({p, dot(p - corners[0], rise)});
}

void along_edge(Polygon subject, Vec3 from, Vec3 to, Vec3 normal, PatchPoints& points) {
  const Vec3 edge = across(to - from, normal);
  const Vec3 other = across(subject[1] - subject[0], normal);
  if (squared(cross(edge, other)) >= squared(parallel_edges) * squared(edge) * squared(other))
    return;
  clip(subject, edge, dot(edge, from));
  clip(subject, -edge, -dot(edge, to));
  for (const Vec3 p : subject) {
    const Vec3 below = from + (to - from) * (dot(p - from, edge) / squared(edge));
    points.push_back({p, dot(p - below, normal)});
  }
}

/// The point with the best score above `least`, where one that touches beats one that does not.
/// Near ties go by place in the body, so that neither rounding nor the order of the points decides.
template <class Score>
const PatchPoint* clearly_best(std::span<const PatchPoint> points, double least, Score score) {
  const PatchPoint* best = nullptr;
  for (const PatchPoint& point : points) {
    const double value = score(point.position) / (1 + 40 * std::max(point.gap, 0.0));
    if (best == nullptr
            ? value > least
            : value > least * 1.0001 || (value > least * 0.9999 &&
                                         body_order(point.position) < body_order(best->position))) {
      best = &point;
      least = value;
    }
  }
  return best;
}

/// Adds to a chord the point farthest from it, then the one farthest outside that triangle.
void widen(std::span<const PatchPoint> points, ContactPatch& patch) {
  const auto left_of = [&](Vec3 from, Vec3 to) {
    return [from, side = normalized(cross(patch.normal, to - from))](Vec3 p) {
      return dot(p - from, side);
    };
  };
  Vec3 a = patch.points[0].position;
  Vec3 b = patch.points[1].position;
  const auto beside = left_of(a, b);
  const PatchPoint* third =
      clearly_best(points, same_place, [&](Vec3 p) { return std::abs(beside(p)); });
  if (third == nullptr) return;
  patch.points.push_back(*third);
  if (beside(third->position) > 0) std::swap(a, b);
  const std::array edges{left_of(a, b), left_of(b, third->position), left_of(third->position, a)};
  const auto outside = [&](Vec3 p) { return std::max({edges[0](p), edges[1](p), edges[2](p)}); };
  if (const PatchPoint* fourth = clearly_best(points, same_place, outside))
    patch.points.push_back(*fourth);
}

}  // namespace

void clip(Polygon& polygon, Vec3 inward, double offset) {
  SmallList<double, Polygon::capacity> heights;
  bool whole_is_kept = true;
  for (const Vec3 p : polygon) {
    const double height = dot(inward, p) - offset;
    heights.push_back(height);
    whole_is_kept &= height >= 0;
  }
  if (whole_is_kept) return;
  const Polygon whole = polygon;
  polygon.clear();
  for (std::size_t from = 0; from < whole.size(); ++from) {
    if (heights[from] >= 0) polygon.push_back(whole[from]);
    const std::size_t to = from + 1 == whole.size() ? 0 : from + 1;
    if (to == 0 && whole.size() <= 2) break;
    if ((heights[from] >= 0) != (heights[to] >= 0)) {
      const double share = heights[from] / (heights[from] - heights[to]);
      polygon.push_back(whole[from] + (whole[to] - whole[from]) * share);
    }
  }
}

void overlap(const Feature& a, const Feature& b, Vec3 normal, PatchPoints& points) {
  if (a.corners.size() == 1 || b.corners.size() == 1) return;
  const double a_facing = a.corners.size() > 2 ? -dot(a.normal, normal) : 0;
  const double b_facing = b.corners.size() > 2 ? dot(b.normal, normal) : 0;
  if (std::max(a_facing, b_facing) < least_facing) {
    if (a.corners.size() > 2 || b.corners.size() > 2) return;
    return along_edge(a.corners, b.corners[0], b.corners[1], normal, points);
  }
  if (b_facing + 1e-3 >= a_facing) return over_face(a.corners, b, normal, points);
  over_face(b.corners, a, -normal, points);
  for (PatchPoint& point : points) point.position += normal * point.gap;
}

void choose_points(std::span<const PatchPoint> points, ContactPatch& patch) {
  const Vec3 normal = patch.normal;
  const auto distance_from = [normal](Vec3 origin) {
    return [=](Vec3 p) { return squared(across(p - origin, normal)); };
  };
  auto& chosen = patch.points;
  chosen.clear();
  if (points.size() == 2 &&
      distance_from(points[0].position)(points[1].position) > squared(same_place)) {
    for (const PatchPoint& point : points) chosen.push_back(point);
    return;
  }
  const PatchPoint& deepest = *std::ranges::min_element(points, {}, &PatchPoint::gap);
  Vec3 middle;
  for (const PatchPoint& point : points)
    middle += point.position / static_cast<double>(points.size());
  const PatchPoint* first = clearly_best(points, squared(same_place / 2), distance_from(middle));
  if (first == nullptr) {
    chosen.push_back(deepest);
    return;
  }
  const PatchPoint* second = clearly_best(points, 0, distance_from(first->position));
  chosen.push_back(*first);
  chosen.push_back(*second);

  widen(points, patch);
  if (deepest.gap > patch.gap() - same_depth) return;
  const auto from_deepest = [&](const PatchPoint& p) {
    return distance_from(deepest.position)(p.position);
  };
  PatchPoint& nearest = *std::ranges::min_element(chosen, {}, from_deepest);
  if (chosen.full() || from_deepest(nearest) < squared(same_place)) {
    nearest = deepest;
  } else {
    chosen.push_back(deepest);
  }
}

}  // namespace pitwall

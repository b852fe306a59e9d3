// Distance is by Gilbert, Johnson and Keerthi: the point of the set a - b nearest to the origin.
// Overlap reuses it: pull the two apart along a guess, measure, and take that as the next guess.
#include "sim/collision/separation.hpp"

#include <optional>

namespace pitwall {
namespace {

constexpr int max_gjk_steps = 48;
constexpr int max_overlap_steps = 12;
constexpr double touching = 1e-7;  // Nearer than this, the line between two points is no normal.
constexpr double stand_off = 2e-5;

struct Corner {
  Vec3 difference;
  Vec3 on_a;
};

/// The fewest corners whose hull holds the point nearest to the origin.
struct Simplex {
  SmallList<Corner, 4> corners;
  Corner nearest;
};

Simplex nearest_on(const Corner& a) {
  Simplex simplex;
  simplex.corners.push_back(a);
  simplex.nearest = a;
  return simplex;
}

Simplex nearest_on(const Corner& a, const Corner& b) {
  const Vec3 edge = b.difference - a.difference;
  const double along = -dot(a.difference, edge);
  if (along <= 0) return nearest_on(a);
  if (along >= squared(edge)) return nearest_on(b);
  const double t = along / squared(edge);
  Simplex simplex = nearest_on(a);
  simplex.corners.push_back(b);
  simplex.nearest = {a.difference + edge * t, a.on_a + (b.on_a - a.on_a) * t};
  return simplex;
}

void keep_nearer(std::optional<Simplex>& best, const Simplex& other) {
  if (!best || squared(other.nearest.difference) < squared(best->nearest.difference)) best = other;
}

Simplex nearest_on(const Corner& a, const Corner& b, const Corner& c) {
  const Vec3 p = a.difference, q = b.difference, r = c.difference;
  const Vec3 normal = cross(q - p, r - p);
  const double u = dot(cross(q, r - q), normal);
  const double v = dot(cross(r, p - r), normal);
  const double w = dot(cross(p, q - p), normal);
  std::optional<Simplex> best;
  if (u <= 0) keep_nearer(best, nearest_on(b, c));
  if (v <= 0) keep_nearer(best, nearest_on(a, c));
  if (w <= 0) keep_nearer(best, nearest_on(a, b));
  if (best) return *best;
  Simplex simplex = nearest_on(a);
  simplex.corners.push_back(b);
  simplex.corners.push_back(c);
  simplex.nearest = {normal * (dot(normal, p) / squared(normal)),
                     (a.on_a * u + b.on_a * v + c.on_a * w) / (u + v + w)};
  return simplex;
}

/// Empty if the corners and `added` enclose the origin.
std::optional<Simplex> extend(const Simplex& simplex, const Corner& added) {
  const auto& c = simplex.corners;
  if (c.size() == 1) return nearest_on(c[0], added);
  if (c.size() == 2) return nearest_on(c[0], c[1], added);
  std::optional<Simplex> best;
  for (std::size_t i = 0; i < 3; ++i) {
    const Corner& p = c[i];
    const Corner& q = c[(i + 1) % 3];
    const Vec3 normal = cross(p.difference - added.difference, q.difference - added.difference);
    const double inward = dot(normal, c[(i + 2) % 3].difference - added.difference);
    if (inward * dot(normal, added.difference) >= 0) keep_nearer(best, nearest_on(p, q, added));
  }
  return best;
}

/// Between the cores, each shrunk about its centre to `size`. Empty if they touch.
std::optional<Separation> core_distance(const Solid& a, const Solid& b, Vec3 guess, double enough,
                                        double size = 1) {
  const auto corner_along = [&](Vec3 normal) {
    const Vec3 on_a = a.centre() + (a.core_support(-normal) - a.centre()) * size;
    const Vec3 on_b = b.centre() + (b.core_support(normal) - b.centre()) * size;
    return Corner{on_a - on_b, on_a};
  };
  Simplex simplex = nearest_on(corner_along(guess));
  Separation best{guess, dot(guess, simplex.nearest.difference), simplex.nearest.on_a};
  for (int step = 0; step < max_gjk_steps && best.gap <= enough && !(best.gap > 0 && a.is_spent());
       ++step) {
    const double distance = length(simplex.nearest.difference);
    if (distance < touching) return std::nullopt;
    const Vec3 normal = simplex.nearest.difference / distance;
    const Corner corner = corner_along(normal);
    const double gap = dot(normal, corner.difference);
    if (gap >= best.gap) best = {normal, gap};
    best.point = simplex.nearest.on_a;
    if (distance - best.gap < 1e-11 + 1e-9 * distance) break;
    const std::optional<Simplex> next = extend(simplex, corner);
    if (!next) return std::nullopt;
    if (squared(next->nearest.difference) >= squared(simplex.nearest.difference)) break;
    simplex = *next;
  }
  if (best.gap <= 0) return std::nullopt;
  return best;
}

Vec3 guess_overlap_normal(const Solid& a, const Solid& b, Vec3 between_centres) {
  Vec3 best = between_centres;
  double best_gap = gap_along(a, b, best);
  const auto consider = [&](Vec3 normal) {
    if (const double gap = gap_along(a, b, normal); gap > best_gap) {
      best = normal;
      best_gap = gap;
    }
  };
  for (const double size : {0.98, 0.85, 0.5}) {
    if (const auto shrunk = core_distance(a, b, between_centres, 1e300, size)) {
      consider(shrunk->normal);
      break;
    }
  }
  for (const Vec3 direction : {Vec3(best), between_centres, perpendicular(between_centres)}) {
    consider(b.flat_normal(direction));
    consider(-a.flat_normal(-direction));
  }
  return best;
}

Separation core_overlap(const Solid& a, const Solid& b, Vec3 between_centres) {
  const double rounding = a.rounding() + b.rounding();
  const Vec3 guess = guess_overlap_normal(a, b, between_centres);
  Separation best{guess, gap_along(a, b, guess) + rounding, a.core_support(-guess)};
  for (int step = 0; step < max_overlap_steps && !a.is_spent(); ++step) {
    const Vec3 pull = best.normal * (stand_off - best.gap);
    const auto apart = core_distance(a.moved(pull), b, best.normal, 1e300);
    if (!apart) break;
    const double gain = apart->gap - dot(pull, apart->normal) - best.gap;
    best = {apart->normal, best.gap + gain, apart->point - pull};
    if (gain < 1e-9) break;
  }
  return best;
}

}  // namespace

Separation separate(const Solid& a, const Solid& b, double enough) {
  const double rounding = a.rounding() + b.rounding();
  const Vec3 between_centres = normalized(a.centre() - b.centre());
  const auto apart = core_distance(a, b, between_centres, enough + rounding);
  const Separation cores = apart ? *apart : core_overlap(a, b, between_centres);
  return {cores.normal, cores.gap - rounding, cores.point - cores.normal * a.rounding()};
}

}  // namespace pitwall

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
class Simplex {
 public:
  explicit Simplex(const Corner& first) : corners_{first}, nearest_(first) {}

  [[nodiscard]] const Corner& nearest() const { return nearest_; }

  enum class Growth { nearer, no_nearer, encloses_origin };
  Growth grow(const Corner& added) {
    corners_[size_] = added;
    const Foot foot = size_ == 1 ? on_edge(0, 1) : size_ == 2 ? on_face(0, 1, 2) : on_new_faces();
    if (foot.distance_squared == nowhere) return Growth::encloses_origin;
    if (foot.distance_squared >= squared(nearest_.difference)) return Growth::no_nearer;
    nearest_ = {foot.point, {}};
    // The indices rise, so no corner is overwritten before it is read.
    for (size_ = 0; size_ < foot.count; ++size_) {
      corners_[size_] = corners_[foot.indices[size_]];
      nearest_.on_a += corners_[size_].on_a * foot.weights[size_];
    }
    return Growth::nearer;
  }

 private:
  static constexpr double nowhere = 1e300;

  /// The point of a corner, an edge or a face that is nearest to the origin.
  struct Foot {
    double distance_squared = nowhere;
    Vec3 point;
    std::array<double, 3> weights{};
    std::array<std::uint8_t, 3> indices{};
    std::uint8_t count = 0;

    void take_if_nearer(const Foot& other) {
      if (other.distance_squared < distance_squared) *this = other;
    }
  };

  [[nodiscard]] Vec3 at(std::uint8_t i) const { return corners_[i].difference; }

  [[nodiscard]] Foot on_edge(std::uint8_t i, std::uint8_t j) const {
    const Vec3 edge = at(j) - at(i);
    const double along = -dot(at(i), edge);
    if (along <= 0) return {squared(at(i)), at(i), {1}, {i}, 1};
    if (along >= squared(edge)) return {squared(at(j)), at(j), {1}, {j}, 1};
    const double t = along / squared(edge);
    const Vec3 point = at(i) + edge * t;
    return {squared(point), point, {1 - t, t}, {i, j}, 2};
  }

  [[nodiscard]] Foot on_face(std::uint8_t i, std::uint8_t j, std::uint8_t k) const {
    const Vec3 p = at(i), q = at(j), r = at(k);
    const Vec3 normal = cross(q - p, r - p);
    const double u = dot(cross(q, r - q), normal);
    const double v = dot(cross(r, p - r), normal);
    const double w = dot(cross(p, q - p), normal);
    if (u > 0 && v > 0 && w > 0) {
      const Vec3 point = normal * (dot(normal, p) / squared(normal));
      const double share = 1 / (u + v + w);
      return {squared(point), point, {u * share, v * share, w * share}, {i, j, k}, 3};
    }
    Foot best;
    if (u <= 0) best.take_if_nearer(on_edge(j, k));
    if (v <= 0) best.take_if_nearer(on_edge(i, k));
    if (w <= 0) best.take_if_nearer(on_edge(i, j));
    return best;
  }

  /// Of the faces at the fourth corner that have the origin outside them.
  [[nodiscard]] Foot on_new_faces() const {
    constexpr std::array<std::array<std::uint8_t, 3>, 3> sides{{{0, 1, 2}, {1, 2, 0}, {0, 2, 1}}};
    Foot best;
    for (const auto& [i, j, opposite] : sides) {
      const Vec3 normal = cross(at(i) - at(3), at(j) - at(3));
      if (dot(normal, at(opposite) - at(3)) * dot(normal, at(3)) >= 0) {
        best.take_if_nearer(on_face(i, j, 3));
      }
    }
    return best;
  }

  std::array<Corner, 4> corners_;
  std::uint8_t size_ = 1;
  Corner nearest_;
};

/// Between the cores, each shrunk about its centre to `size`. Empty if they touch.
std::optional<Separation> core_distance(const Solid& a, const Solid& b, Vec3 guess, double enough,
                                        double size = 1) {
  const auto corner_along = [&](Vec3 normal) {
    const Vec3 on_a = a.centre() + (a.core_support(-normal) - a.centre()) * size;
    const Vec3 on_b = b.centre() + (b.core_support(normal) - b.centre()) * size;
    return Corner{on_a - on_b, on_a};
  };
  Simplex simplex(corner_along(guess));
  Separation best{guess, dot(guess, simplex.nearest().difference), simplex.nearest().on_a};
  for (int step = 0; step < max_gjk_steps && best.gap <= enough && !(best.gap > 0 && a.is_spent());
       ++step) {
    const double distance = length(simplex.nearest().difference);
    if (distance < touching) return std::nullopt;
    const Vec3 normal = simplex.nearest().difference / distance;
    const Corner corner = corner_along(normal);
    const double gap = dot(normal, corner.difference);
    if (gap >= best.gap) best = {normal, gap};
    best.point = simplex.nearest().on_a;
    if (distance - best.gap < 1e-11 + 1e-9 * distance) break;
    const Simplex::Growth growth = simplex.grow(corner);
    if (growth == Simplex::Growth::encloses_origin) return std::nullopt;
    if (growth == Simplex::Growth::no_nearer) break;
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

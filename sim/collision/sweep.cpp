#include "sim/collision/sweep.hpp"

namespace pitwall {
namespace {

constexpr int max_advances = 16;
constexpr double arrived = 2e-6;

/// The search for a normal ends near a face's own, and the difference would be a sideways push.
Separation snapped_to_face(const Solid& a, const Solid& b, Separation found) {
  for (const Vec3 normal : {b.flat_normal(found.normal), -a.flat_normal(-found.normal)}) {
    if (dot(normal, found.normal) < 0.9999) continue;
    if (const double gap = gap_along(a, b, normal); gap > found.gap - 1e-8) {
      return {normal, gap, found.point};
    }
  }
  return found;
}

/// Most near pairs are parted by the face of a box, which takes no search.
std::optional<Separation> parted_by_face(const Solid& a, const Solid& b, double enough) {
  Separation best{.gap = -1e300};
  const Vec3 between = a.centre() - b.centre();
  for (const bool of_b : {true, false}) {
    const Solid& box = of_b ? b : a;
    if (!box.is_box()) continue;
    const std::array axes{box.axes().x, box.axes().y, box.axes().z};
    for (int i = 0; i < 3; ++i) {
      const Vec3 normal = dot(axes[i], between) < 0 ? -axes[i] : axes[i];
      const double gap = (of_b ? -a.extent(-normal) - dot(b.centre(), normal)
                               : dot(a.centre(), normal) - b.extent(normal)) -
                         component(box.half(), i);
      if (gap > best.gap) best = {normal, gap};
    }
  }
  if (best.gap > enough) return best;
  if (best.gap < -contact_margin) return std::nullopt;
  for (const PatchPoint& point :
       overlap(a.feature(-best.normal), b.feature(best.normal), best.normal)) {
    if (point.gap < best.gap + arrived / 2)
      return Separation{best.normal, best.gap, point.position};
  }
  return std::nullopt;
}

Separation nearest(const Solid& a, const Solid& b, double enough) {
  const std::optional<Separation> quick = parted_by_face(a, b, enough);
  return quick ? *quick : separate(a, b, enough);
}

}  // namespace

std::optional<Meeting> sweep(const Solid& a, const Solid& b, const Motion& motion) {
  const double near = contact_margin + motion.swing;
  const double enough = near + length(motion.travel);
  const Separation start = nearest(a, b, enough);
  Separation now = start;
  double time = 0;
  // No point can meet before the gap along the nearest direction has closed.
  for (int advance = 0; advance < max_advances; ++advance) {
    if (now.gap <= motion.swing + arrived) break;
    const double closing = -dot(motion.travel, now.normal);
    if (now.gap - motion.swing > closing * (1 - time)) {
      if (start.gap > near) return std::nullopt;
      return Meeting{snapped_to_face(a, b, start), {}, false};
    }
    time += (now.gap - motion.swing - arrived / 2) / closing;
    now = nearest(a.moved(motion.travel * time), b, enough);
  }
  const Vec3 shift = motion.travel * time;
  return Meeting{snapped_to_face(a.moved(shift), b, now), shift, true};
}

Patch patch_of(const Solid& a, const Solid& b, const Meeting& meeting, const Motion& motion) {
  const auto [normal, least_gap, nearest_point] = meeting.separation;
  const double closed = -dot(meeting.shift, normal);
  // A near miss must not brake: it holds only if something else pushes the two together.
  const double least_start_gap =
      meeting.hits ? least_gap + closed : std::max(least_gap, -1.25 * dot(motion.travel, normal));
  const double margin = motion.margin(normal);

  PatchPoints points;
  bool has_nearest = false;
  for (const PatchPoint& point :
       overlap(a.moved(meeting.shift).feature(-normal), b.feature(normal), normal)) {
    if (point.gap + closed > margin) continue;
    has_nearest = has_nearest || point.gap < least_gap + arrived;
    points.push_back(
        {point.position - meeting.shift, std::max(point.gap + closed, least_start_gap)});
  }
  if (!has_nearest) points.push_back({nearest_point - meeting.shift, least_start_gap});
  Patch patch{normal, meeting.shift};
  choose_points(points, patch);
  return patch;
}

}  // namespace pitwall

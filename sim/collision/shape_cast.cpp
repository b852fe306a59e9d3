#include "sim/collision/shape_cast.hpp"

#include "sim/collision/edges.hpp"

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

/// The widest gap along the normal of a box's face or of a cylinder's cap.
Separation widest_by_faces(const Solid& a, const Solid& b) {
  Separation best{.gap = -1e300};
  const Vec3 between = a.centre() - b.centre();
  for (const bool of_b : {true, false}) {
    const Solid& solid = of_b ? b : a;
    const int faces = solid.is_box() ? 3 : solid.is_cylinder() ? 1 : 0;
    for (int i = 0; i < faces; ++i) {
      const Vec3 axis = column(solid.axes(), i);
      const Vec3 normal = dot(axis, between) < 0 ? -axis : axis;
      const double gap = (of_b ? -a.extent(-normal) - dot(b.centre(), normal)
                               : dot(a.centre(), normal) - b.extent(normal)) -
                         component(solid.half(), i);
      if (gap > best.gap) best = {normal, gap};
    }
  }
  return best;
}

/// Most near pairs are parted by a face or an edge, which takes no search. If a face parts them,
/// `facing` gets their overlap along its normal; otherwise it is left empty.
Separation nearest(const Solid& a, const Solid& b, double enough, PatchPoints& facing) {
  const Separation face = widest_by_faces(a, b);
  facing.clear();
  if (face.gap > enough) return face;
  if (face.gap >= -contact_margin) {
    overlap(a.feature(-face.normal), b.feature(face.normal), face.normal, facing);
    for (const PatchPoint& point : facing) {
      if (point.gap < face.gap + arrived / 2) return {face.normal, face.gap, point.position};
    }
    facing.clear();
  }
  const auto edge = parted_by_edge(a, b, std::max(face.gap, -contact_margin));
  return edge ? *edge : separate(a, b, enough);
}

/// `facing` is as `nearest` leaves it, at the meeting.
std::optional<Meeting> advance_to_meeting(const Solid& a, const Solid& b, const ShapeMotion& motion,
                                          PatchPoints& facing) {
  const double near = contact_margin + motion.swing;
  const double enough = near + length(motion.travel);
  const Separation start = nearest(a, b, enough, facing);
  const auto meeting = [&](const Separation& found, Vec3 shift, bool hits) {
    return Meeting{facing.empty() ? snapped_to_face(a.moved(shift), b, found) : found, shift, hits};
  };
  Separation now = start;
  double time = 0;
  // No point can meet before the gap along the nearest direction has closed.
  for (int advance = 0; advance < max_advances; ++advance) {
    if (now.gap <= motion.swing + arrived || a.is_spent()) break;
    const double closing = -dot(motion.travel, now.normal);
    if (now.gap - motion.swing > closing * (1 - time)) {
      if (start.gap > near) return std::nullopt;
      if (advance > 0) facing.clear();
      return meeting(start, {}, false);
    }
    time += (now.gap - motion.swing - arrived / 2) / closing;
    now = nearest(a.moved(motion.travel * time), b, enough, facing);
  }
  return meeting(now, motion.travel * time, true);
}

ContactPatch patch_at(const Solid& a, const Solid& b, const Meeting& meeting,
                      const ShapeMotion& motion, PatchPoints& facing) {
  const auto [normal, least_gap, nearest_point] = meeting.separation;
  const double closed = -dot(meeting.shift, normal);
  // A near miss must not brake: it holds only if something else pushes the two together.
  const double least_start_gap =
      meeting.hits ? least_gap + closed : std::max(least_gap, -1.25 * dot(motion.travel, normal));
  const double margin = motion.margin(normal);

  if (facing.empty()) {
    overlap(a.moved(meeting.shift).feature(-normal), b.feature(normal), normal, facing);
  }
  PatchPoints points;
  bool has_nearest = false;
  for (const PatchPoint& point : facing) {
    if (point.gap + closed > margin) continue;
    has_nearest = has_nearest || point.gap < least_gap + arrived;
    points.push_back(
        {point.position - meeting.shift, std::max(point.gap + closed, least_start_gap)});
  }
  if (!has_nearest) points.push_back({nearest_point - meeting.shift, least_start_gap});
  ContactPatch patch{normal, meeting.shift};
  choose_points(points, patch);
  return patch;
}

}  // namespace

std::optional<Meeting> cast_shape(const Solid& a, const Solid& b, const ShapeMotion& motion) {
  PatchPoints facing;
  return advance_to_meeting(a, b, motion, facing);
}

ContactPatch patch_of(const Solid& a, const Solid& b, const Meeting& meeting,
                      const ShapeMotion& motion) {
  PatchPoints facing;
  return patch_at(a, b, meeting, motion, facing);
}

std::optional<ContactPatch> swept_patch(const Solid& a, const Solid& b, const ShapeMotion& motion) {
  PatchPoints facing;
  const std::optional<Meeting> meeting = advance_to_meeting(a, b, motion, facing);
  if (!meeting) return std::nullopt;
  return patch_at(a, b, *meeting, motion, facing);
}

}  // namespace pitwall

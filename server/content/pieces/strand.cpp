#include "server/content/pieces/strand.hpp"

#include <algorithm>

namespace pitwall {
namespace {

/// A cubic stays within a hundredth of a millimetre of a real corner over this turn.
constexpr double turn_between_points = radians(11.3);
constexpr double shortest_step = 0.002;

struct PlanPoint {
  double right = 0;
  double ahead = 0;
  double heading = 0;
  double curvature = 0;
};

/// Past the last arc, the line runs straight on.
PlanPoint along_arcs(std::span<const Arc> arcs, double distance) {
  PlanPoint at;
  const auto advance = [&](double run) {
    const double turn = at.curvature * run;
    const double chord = turn == 0 ? run : 2 * sine(turn / 2) / at.curvature;
    at.right += chord * sine(at.heading + turn / 2);
    at.ahead += chord * cosine(at.heading + turn / 2);
    at.heading += turn;
    distance -= run;
  };
  for (const Arc& arc : arcs) {
    if (arc.length == 0) continue;
    at.curvature = arc.turn / arc.length;
    advance(std::min(distance, arc.length));
    if (distance <= 0) return at;
  }
  at.curvature = 0;
  advance(distance);
  return at;
}

struct ProfilePoint {
  double height = 0;
  double gradient = 0;
};

ProfilePoint along_profile(std::span<const GradientKnot> knots, double share) {
  ProfilePoint at;
  for (std::size_t i = 1; i < knots.size() && share > knots[i - 1].share; ++i) {
    const GradientKnot& from = knots[i - 1];
    const double run = std::min(share, knots[i].share) - from.share;
    at.gradient =
        from.gradient + (knots[i].gradient - from.gradient) * run / (knots[i].share - from.share);
    at.height += run * (from.gradient + at.gradient) / 2;
  }
  return at;
}

}  // namespace

Arc arc_of_radius(double radius, double turn) { return {radius * std::abs(turn), turn}; }

std::vector<Arc> s_bend(double length, double shift) {
  if (std::abs(shift) < 1e-9) return {{length, 0}};
  const double turn = 2 * arctangent(shift, length);
  const double radius = (length * length + shift * shift) / (4 * std::abs(shift));
  return {arc_of_radius(radius, turn), arc_of_radius(radius, -turn)};
}

double Strand::length() const {
  double sum = 0;
  for (const Arc& arc : plan) sum += arc.length;
  return sum;
}

StrandPoint Strand::at(double distance, double aside) const {
  const PlanPoint middle = along_arcs(plan, distance);
  const double sin = sine(middle.heading);
  const double cos = cosine(middle.heading);
  const PlanPoint side_view = along_arcs(sheet, middle.ahead - aside * sin);
  const Vec3 up{0, cosine(side_view.heading), sine(side_view.heading)};
  const Vec3 onward{0, up.z, -up.y};
  const Vec3 on_sheet{start + middle.right + aside * cos, side_view.right, -side_view.ahead};

  const ProfilePoint lift = along_profile(profile, distance / length());
  const Vec3 run = (Vec3{sin, 0, 0} + onward * cos) * (1 - middle.curvature * aside);
  return {on_sheet + up * (height * lift.height),
          normalized(run + up * (height * lift.gradient / length())), up};
}

std::vector<StrandPoint> Strand::trace(double aside, double spacing) const {
  const double whole = length();
  std::vector<double> changes{whole};
  double sum = 0;
  for (const Arc& arc : plan) changes.push_back(sum += arc.length);
  if (height != 0) {
    for (const GradientKnot& knot : profile) changes.push_back(knot.share * whole);
  }
  std::ranges::sort(changes);

  const auto turning = [&](double from, double to) {
    const PlanPoint a = along_arcs(plan, from);
    const PlanPoint b = along_arcs(plan, to);
    const double gradients =
        along_profile(profile, to / whole).gradient - along_profile(profile, from / whole).gradient;
    return std::abs(b.heading - a.heading) + std::abs(gradients * height / whole) +
           std::abs(along_arcs(sheet, b.ahead).heading - along_arcs(sheet, a.ahead).heading);
  };
  std::vector<StrandPoint> points;
  double from = 0;
  for (const double to : changes) {
    if (to - from < shortest_step || (to < whole && whole - to < shortest_step)) continue;
    if (from >= gap_from * whole - shortest_step) {
      points.emplace_back(at(from, aside)).gap = true;
      break;
    }
    const double needed = std::max(turning(from, to) / turn_between_points, (to - from) / spacing);
    const int steps = static_cast<int>(needed) + 1;
    for (int i = 0; i < steps; ++i) points.push_back(at(from + (to - from) * i / steps, aside));
    from = to;
  }
  points.push_back(at(whole, aside));
  return points;
}

}  // namespace pitwall

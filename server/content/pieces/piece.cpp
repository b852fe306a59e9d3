#include "server/content/pieces/piece.hpp"

#include <algorithm>
#include <optional>

#include <fmt/core.h>

#include "server/content/pieces/strand.hpp"

namespace pitwall {
namespace {

using Kind = Piece::Kind;

// Each profile reaches a height of 1.
/// A straight middle keeps the gradient, and so the jump off the top, low.
constexpr auto slope_profile =
    std::to_array<GradientKnot>({{0, 0}, {0.3, 1 / 0.7}, {0.7, 1 / 0.7}, {1, 0}});
/// The crest is twice as round as the feet, since it is there that a car takes off.
constexpr auto bridge_profile =
    std::to_array<GradientKnot>({{0, 0}, {1.0 / 6, 4}, {5.0 / 6, -4}, {1, 0}});
constexpr double ramp_lip = 0.63;
constexpr auto ramp_profile = std::to_array<GradientKnot>(
    {{0, 0}, {0.3, 2}, {ramp_lip, 2}, {0.67, 0}, {0.8, -2 / 0.33}, {1, 0}});

std::vector<Arc> joined(std::initializer_list<std::vector<Arc>> parts) {
  std::vector<Arc> all;
  for (const std::vector<Arc>& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

std::vector<Arc> line(double length) { return {{length, 0}}; }
std::vector<Arc> bend(double radius, double turn) { return {arc_of_radius(radius, turn)}; }

/// With `sides`, it is a polygon round the same ends, whose corners are tightly rounded.
std::vector<Arc> corner_plan(const Piece& piece, const LaneLayout& lanes) {
  if (piece.sides == 0) return bend(piece.radius, piece.angle);
  const double turn = piece.angle / piece.sides;
  const double tight = std::min(piece.radius, 2.5 * lanes.pitch() - lanes.offset(0));
  const double run = (piece.radius - tight) * std::abs(sine(turn / 2) / cosine(turn / 2));
  std::vector<Arc> plan;
  for (std::uint32_t side = 0; side < piece.sides; ++side) {
    plan = joined({plan, line(run), bend(tight, turn), line(run)});
  }
  return plan;
}

/// The middle of the whole course.
Strand middle_strand(const Piece& piece, const LaneLayout& lanes) {
  switch (piece.kind) {
    case Kind::straight:
    case Kind::slope:
      return {0, s_bend(piece.length, piece.shift), slope_profile, piece.rise};
    case Kind::corner:
      return {0, corner_plan(piece, lanes), slope_profile, piece.rise};
    case Kind::bank:
      return {.plan = line(piece.length), .sheet = {{piece.length, piece.angle}}};
    case Kind::wave:
      return {0, joined({s_bend(piece.length / 2, piece.shift),
                         s_bend(piece.length / 2, -piece.shift)})};
    case Kind::rainbow:
    case Kind::burning:
      return {0, joined({line(piece.length), bend(piece.radius, piece.angle), line(piece.length)})};
    case Kind::loop: {
      const std::vector<Arc> lead = line(piece.length / 2);
      return {.plan = joined({lead, s_bend(2 * pi * piece.radius, piece.shift), lead}),
              .sheet = joined({lead, bend(piece.radius, 2 * pi)})};
    }
    case Kind::changer:
    case Kind::jump:
      break;
  }
  return {0, line(piece.length)};
}

/// The rightmost lane takes the bridge. The others move right together, and pass under it.
struct ChangerStrands {
  Strand under;
  Strand bridge;
};

std::optional<ChangerStrands> changer_strands(const Piece& piece, const LaneLayout& lanes) {
  const double pitch = lanes.pitch();
  const double edge = lanes.offset(lanes.count - 1);
  const double run = piece.length;
  const double radius = piece.radius;
  std::vector<Arc> under;
  std::vector<Arc> bridge;
  if (piece.kind == Kind::changer) {
    under = joined({line(run / 3), s_bend(run / 3, pitch), line(run / 3)});
    bridge = joined({line(0.235 * run), s_bend(0.53 * run, -2 * edge), line(0.235 * run)});
  } else if (piece.kind == Kind::rainbow) {
    under = joined(
        {line(0.4 * run), s_bend(0.6 * run, pitch), bend(radius - pitch / 2, pi), line(run)});
    bridge = joined({line(0.367 * run), bend(radius, pi), line(0.367 * run)});
  } else if (piece.kind == Kind::burning) {
    // All keep their lanes while the bridge climbs, and again while it comes down.
    under = joined({bend(radius + pitch / 2, pi / 3), bend(radius - pitch / 2, pi / 2), line(pitch),
                    bend(radius - pitch / 2, pi / 6)});
    bridge = joined({bend(radius - edge, pi / 3), line(2 * edge), bend(radius - edge, pi / 2),
                     bend(radius + edge, pi / 6)});
  } else {
    return std::nullopt;
  }
  if (piece.angle < 0) {
    // One that turns left is the same piece, entered from its other end.
    for (std::vector<Arc>* plan : {&under, &bridge}) {
      std::ranges::reverse(*plan);
      for (Arc& arc : *plan) arc.turn = -arc.turn;
    }
  }
  return ChangerStrands{{-pitch / 2, under}, {edge, bridge, bridge_profile, piece.height}};
}

Strand lane_strand(const Piece& piece, const LaneLayout& lanes, std::uint32_t lane) {
  if (const auto changer = changer_strands(piece, lanes)) {
    return lane + 1 == lanes.count ? changer->bridge : changer->under;
  }
  Strand strand = middle_strand(piece, lanes);
  if (piece.kind == Kind::jump && (piece.lane == 0 || piece.lane == lane + 1)) {
    strand.profile = ramp_profile;
    strand.height = piece.height;
    if (piece.gap) strand.gap_from = ramp_lip;
  }
  return strand;
}

}  // namespace

Piece standard_piece(Kind kind, const LaneLayout& lanes) {
  const bool wide = lanes.count > 3;
  const double unit = wide ? 1.2 : 0.54;
  const double radius = wide ? 0.6 : 0.54;
  switch (kind) {
    case Kind::straight:
      break;
    case Kind::corner:
      return {.kind = kind, .radius = radius, .angle = radians(45)};
    case Kind::slope:
      return {.kind = kind, .length = unit, .rise = 0.11};
    case Kind::bank:
      return {.kind = kind, .length = wide ? 0.54 : 0.28, .angle = radians(20)};
    case Kind::wave:
      return {.kind = kind, .length = unit, .shift = wide ? -0.12 : -0.05};
    case Kind::changer:
      return {.kind = kind, .length = wide ? 2.4 : 1.62, .height = wide ? 0.1 : 0.09};
    case Kind::rainbow:
      return {.kind = kind, .length = 1.05, .radius = radius, .angle = pi, .height = 0.17};
    case Kind::burning:
      return {.kind = kind, .radius = radius, .angle = pi, .height = 0.13};
    case Kind::jump:
      return {.kind = kind, .length = unit, .height = 0.03};
    case Kind::loop:
      return {.kind = kind,
              .length = unit,
              .radius = 0.4,
              .shift = (lanes.count + 0.5) * lanes.pitch()};
  }
  return {.kind = kind, .length = unit};
}

MaybeError check_piece(const Piece& piece, const LaneLayout& lanes) {
  if (lanes.count == 1 && changer_strands(piece, lanes)) {
    return Error{"", "changes lanes, so the course needs 2 or more"};
  }
  if (piece.kind == Kind::loop && std::abs(piece.shift) < lanes.count * lanes.pitch()) {
    return Error{"shift", fmt::format("must be at least the course's width of {:.3g} m either way, "
                                      "or the loop runs into itself",
                                      lanes.count * lanes.pitch())};
  }
  for (std::uint32_t lane = 0; lane < lanes.count; ++lane) {
    const Strand strand = lane_strand(piece, lanes, lane);
    const double aside = lanes.offset(lane) - strand.start;
    for (const Arc& arc : strand.plan) {
      if (arc.turn == 0) continue;
      const double radius = arc.length / std::abs(arc.turn) - (arc.turn > 0 ? aside : -aside);
      if (radius >= lanes.width) continue;
      return Error{"", fmt::format("bends lane {} to a radius of {:.0f} mm, which is less than its "
                                   "width; make the piece longer or its radius larger",
                                   lane + 1, 1000 * radius)};
    }
    if (std::abs(strand.height) > strand.length() / 2) {
      return Error{"", "is too steep: its height may be at most half its length"};
    }
  }
  return std::nullopt;
}

PieceShape shape_piece(const Piece& piece, const LaneLayout& lanes, double spacing) {
  const Strand middle = middle_strand(piece, lanes);
  const LanePoint end = middle.at(middle.length(), 0);
  PieceShape shape{
      .end = {end.position, rotation_to_axes(cross(end.forward, end.up), end.up, -end.forward)},
      .changes_lanes = changer_strands(piece, lanes).has_value()};
  for (std::uint32_t lane = 0; lane < lanes.count; ++lane) {
    const Strand strand = lane_strand(piece, lanes, lane);
    shape.lanes.push_back(strand.trace(lanes.offset(lane) - strand.start, spacing));
  }
  return shape;
}

}  // namespace pitwall

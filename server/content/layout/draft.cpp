#include "server/content/layout/draft.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "server/content/pieces/piece_course.hpp"

namespace pitwall {
namespace {

/// A smaller miss, in metres, comes from the editor's rounding.
constexpr double drawing_tolerance = 0.004;
constexpr double shortest_straight = 0.02;
/// A straight that is moved sideways bends no more tightly than a corner.
constexpr double least_shift_radius = 0.54;

double to_tenth_mm(double metres) { return std::round(metres * 1e4) / 1e4 + 0.0; }

/// A level straight, which can take up a miss by its length or by ending to one side.
struct Slack {
  std::size_t piece = 0;
  Vec3 ahead;
  Vec3 right;
  double length_weight = 0;
  double shift_weight = 0;
};

/// The least change, by their weights, with which these straights move all after them by `miss`.
/// False, with nothing changed, if that would ruin one.
bool take_up(std::span<const Slack> slack, Vec3 miss, std::vector<Piece>& pieces) {
  double xx = 0;
  double xz = 0;
  double zz = 0;
  for (const Slack& at : slack) {
    for (const auto& [way, weight] :
         {std::pair(at.ahead, at.length_weight), std::pair(at.right, at.shift_weight)}) {
      xx += weight * way.x * way.x;
      xz += weight * way.x * way.z;
      zz += weight * way.z * way.z;
    }
  }
  const Vec3 pull =
      Vec3{zz * miss.x - xz * miss.z, 0, xx * miss.z - xz * miss.x} / (xx * zz - xz * xz);
  std::vector<Piece> changed = pieces;
  for (const Slack& at : slack) {
    Piece& piece = changed[at.piece];
    piece.length = to_tenth_mm(piece.length + at.length_weight * dot(at.ahead, pull));
    piece.shift = to_tenth_mm(piece.shift + at.shift_weight * dot(at.right, pull));
    if (!(piece.length >= shortest_straight &&
          4 * std::abs(piece.shift) * least_shift_radius <= piece.length * piece.length)) {
      return false;
    }
  }
  pieces = changed;
  return true;
}

bool is_level(const Pose& pose) { return rotate(pose.rotation, {0, 1, 0}).y > 1 - 1e-9; }

/// With as few straights as will do, as near to the join before piece `join` as they can be.
bool take_up_near(std::size_t join, Vec3 miss, std::span<const Pose> starts,
                  std::vector<Piece>& pieces) {
  std::vector<Slack> slack;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (pieces[i].kind != Piece::Kind::straight || !is_level(starts[i])) continue;
    const double run = pieces[i].length;
    slack.push_back({i, rotate(starts[i].rotation, {0, 0, -1}),
                     rotate(starts[i].rotation, {1, 0, 0}), run, 0.05 * run * run * run * run});
  }
  std::ranges::stable_sort(slack, {}, [&](const Slack& at) {
    const std::size_t after = (at.piece + pieces.size() - join) % pieces.size();
    return std::min(after, pieces.size() - 1 - after);
  });
  for (std::size_t count = 1; count < 2 * slack.size(); count *= 2) {
    if (take_up(std::span(slack).first(std::min(count, slack.size())), miss, pieces)) return true;
  }
  return false;
}

/// Builders prop up a course whose slopes do not add up. Every straight takes a share.
bool level_out(double drop, Draft& draft) {
  const std::vector<Pose> starts = place_pieces(draft.pieces, draft.lanes);
  const auto weight = [&](std::size_t i) {
    const Piece& piece = draft.pieces[i];
    const bool can_rise = piece.kind == Piece::Kind::straight && is_level(starts[i]) && i > 0;
    return can_rise ? piece.length * piece.length : 0;
  };
  double left = 0;
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) left += weight(i);
  for (std::size_t i = 0; i < draft.pieces.size(); ++i) {
    if (weight(i) == 0) continue;
    Piece& piece = draft.pieces[i];
    piece.rise = to_tenth_mm(-drop * weight(i) / left);
    if (std::abs(piece.rise) > piece.length / 4) return false;
    drop += piece.rise;
    left -= weight(i);
  }
  return std::abs(drop) < drawing_tolerance / 2;
}

}  // namespace

Draft::Draft(const Circuit& circuit)
    : lanes{circuit.visits[0].piece->kind->lanes}, cost(circuit.cost) {
  const PieceEnd line = circuit.visits[0].entry();
  const Vec3 right = cross({0, 1, 0}, line.outward);
  const auto add = [&](const Piece& piece, const Visit& visit, Vec3 start) {
    pieces.push_back(piece);
    visits.push_back(visit);
    drawn_starts.push_back(
        {dot(start - line.position, right), 0, dot(start - line.position, line.outward)});
  };
  for (std::size_t i = 0; i < circuit.visits.size(); ++i) {
    const Visit& visit = circuit.visits[i];
    const Visit& next = circuit.visits[(i + 1) % circuit.visits.size()];
    add(visit.piece->as_driven(visit.reversed), visit, visit.entry().position);

    const PieceEnd exit = visit.exit();
    const Vec3 apart = next.entry().position - exit.position;
    if (length(apart) <= snapped_distance) continue;
    const double gap = dot(apart, exit.outward);
    const double offset = length(cross(apart, exit.outward));
    if (gap >= snapped_distance) add({.length = to_tenth_mm(gap)}, visit, exit.position);
    assumptions.push_back(fmt::format(
        "{} joins {}, though they {} {:.1f} cm{}; the nearest straights make up for it",
        visit.piece->label(), next.piece->label(), gap < 0 ? "overlap by" : "leave a gap of",
        100 * std::abs(gap),
        offset < 0.005 ? "" : fmt::format(" and are {:.1f} cm out of line", 100 * offset)));
  }
}

MaybeError close_gaps(Draft& draft) {
  std::vector<Piece>& pieces = draft.pieces;
  const std::vector<Pose> starts = place_pieces(pieces, draft.lanes);
  if (rotate(starts.back().rotation, {0, 0, 1}).z < 1 - 1e-9) {
    return Error{draft.visits.back().piece->label(),
                 "the layout is open: its corners do not add up to whole turns"};
  }
  Vec3 taken_up;
  for (std::size_t join = 1; join <= pieces.size(); ++join) {
    const bool is_line = join == pieces.size();
    if (!is_level(starts[join])) continue;
    Vec3 miss = (is_line ? Vec3{} : draft.drawn_starts[join]) - starts[join].position - taken_up;
    miss.y = 0;
    if (length(miss) < (is_line ? drawing_tolerance / 2 : drawing_tolerance)) continue;
    if (take_up_near(join, miss, starts, pieces)) {
      taken_up += miss;
    } else if (is_line && length(miss) > drawing_tolerance) {
      return Error{draft.visits.back().piece->label(),
                   fmt::format("the layout is open: it misses its start by {:.1f} cm, and has too "
                               "few straights to make up for that",
                               100 * length(miss))};
    }
  }

  const double drop = starts.back().position.y;
  if (std::abs(drop) < drawing_tolerance / 2) return std::nullopt;
  const std::string miss = fmt::format("the slopes and banks leave the course {:.0f} mm too {}",
                                       1000 * std::abs(drop), drop > 0 ? "high" : "low");
  if (!level_out(drop, draft)) {
    return Error{draft.visits.back().piece->label(), "the layout is open: " + miss};
  }
  draft.assumptions.push_back(miss + ", so every straight slopes a little");
  return std::nullopt;
}

}  // namespace pitwall

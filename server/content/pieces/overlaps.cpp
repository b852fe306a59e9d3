#include "server/content/pieces/overlaps.hpp"

#include <algorithm>

namespace pitwall {
namespace {

constexpr std::size_t max_footprint_points = 200'000;
constexpr std::size_t max_point_pairs = 40'000'000;
constexpr std::size_t max_overlap_heights = 200'000;

/// Points along every lane of a piece, with heights above the piece's start.
struct Footprint {
  std::vector<Vec3> points;
  Vec3 lower{1e300, 0, 1e300};
  Vec3 upper{-1e300, 0, -1e300};
  double from = 0;  ///< The distance along the course to each of its ends.
  double to = 0;

  [[nodiscard]] bool reaches(Vec3 low, Vec3 high, double reach) const {
    return low.x < upper.x + reach && high.x > lower.x - reach && low.z < upper.z + reach &&
           high.z > lower.z - reach;
  }
};

Footprint footprint_of(const Piece& piece, const Pose& start, const LaneLayout& lanes,
                       double from) {
  const PieceShape shape = shape_piece(piece, lanes, lanes.width / 2);
  Footprint print{.from = from, .to = from + length(shape.end.position)};
  for (const std::vector<LanePoint>& lane : shape.lanes) {
    for (const LanePoint& point : lane) {
      const Vec3 at = start * point.position - Vec3{0, start.position.y, 0};
      print.points.push_back(at);
      print.lower = {std::min(print.lower.x, at.x), 0, std::min(print.lower.z, at.z)};
      print.upper = {std::max(print.upper.x, at.x), 0, std::max(print.upper.z, at.z)};
    }
  }
  return print;
}

void add_shared_heights(const Footprint& first, const Footprint& second, double reach,
                        PieceOverlap& overlap) {
  for (const Vec3 a : first.points) {
    if (!second.reaches(a, a, reach)) continue;
    for (const Vec3 b : second.points) {
      const Vec3 apart{b.x - a.x, 0, b.z - a.z};
      if (dot(apart, apart) >= reach * reach) continue;
      const std::pair heights(a.y, b.y);
      if (overlap.heights.empty() || overlap.heights.back() != heights) {
        overlap.heights.push_back(heights);
      }
    }
  }
}

}  // namespace

bool PieceOverlap::blocks(double step, double first_factor, double second_factor) const {
  return std::ranges::any_of(heights, [&](const std::pair<double, double>& at) {
    return std::abs(step + at.second * second_factor - at.first * first_factor) < headroom;
  });
}

Result<std::vector<PieceOverlap>> find_overlaps(std::span<const Piece> pieces,
                                                std::span<const Pose> starts,
                                                const LaneLayout& lanes, bool closed) {
  const Error too_much{"", "the course is too long, or passes over the same ground too many times"};
  std::vector<Footprint> prints;
  std::size_t points = 0;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    prints.push_back(footprint_of(pieces[i], starts[i], lanes, i == 0 ? 0 : prints.back().to));
    points += prints.back().points.size();
    if (points > max_footprint_points) return too_much;
  }

  // Two lanes may be a little closer than their width: a car does not fill its lane.
  const double reach = 0.9 * lanes.width;
  std::vector<PieceOverlap> overlaps;
  std::size_t pairs = 0;
  std::size_t heights = 0;
  for (std::size_t second = 0; second < prints.size(); ++second) {
    for (std::size_t first = 0; first < second; ++first) {
      const Footprint& a = prints[first];
      const Footprint& b = prints[second];
      const double round_the_line = closed ? prints.back().to - b.to + a.from : 1e300;
      const bool are_neighbours = std::min(b.from - a.to, round_the_line) < 2 * lanes.width;
      if (are_neighbours || !a.reaches(b.lower, b.upper, reach)) continue;
      pairs += a.points.size() * b.points.size();
      if (pairs > max_point_pairs || heights > max_overlap_heights) return too_much;
      PieceOverlap overlap{first, second};
      add_shared_heights(a, b, reach, overlap);
      heights += overlap.heights.size();
      if (!overlap.heights.empty()) overlaps.push_back(std::move(overlap));
    }
  }
  return overlaps;
}

}  // namespace pitwall

#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "pitwall/sim/track.hpp"

namespace pitwall {

/// The cut across a course of pieces.
struct LaneLayout {
  static constexpr double fence_thickness = 0.005;

  std::uint32_t count = 3;
  double width = 0.115;

  [[nodiscard]] double pitch() const { return width + fence_thickness; }
  /// To the right of the course's middle. Lane 0 is the leftmost.
  [[nodiscard]] double offset(std::uint32_t lane) const {
    return (lane - (count - 1) / 2.0) * pitch();
  }
};

/// One section of a course. Each kind reads the sizes that the track's schema lists for it.
struct Piece {
  enum class Kind { straight, corner, slope, bank, wave, changer, rainbow, burning, jump, loop };

  Kind kind = Kind::straight;
  double length = 0;
  double radius = 0;
  double angle = 0;   ///< Positive turns right, or for a bank, upward.
  double rise = 0;    ///< From its start to its end.
  double shift = 0;   ///< To the right.
  double height = 0;  ///< Of a bridge or a ramp.
  std::uint32_t sides = 0;
  std::uint32_t lane = 0;  ///< The only one with a ramp, from 1. 0 for all.
  bool gap = false;

  bool operator==(const Piece&) const = default;
};

inline constexpr std::array<std::string_view, 10> piece_kind_names{
    "straight", "corner", "slope", "bank", "wave", "changer", "rainbow", "burning", "jump", "loop"};

inline constexpr std::size_t max_pieces = 1000;

/// With the real sizes for so many lanes. One that turns, turns right.
Piece standard_piece(Piece::Kind kind, const LaneLayout& lanes);

/// A point in the middle of a lane.
struct StrandPoint {
  Vec3 position;
  Vec3 forward;
  Vec3 up;  ///< The normal of the plane that the piece is laid in there.
  bool gap = false;
};

/// A piece that starts at the origin, level and facing -Z.
struct PieceShape {
  /// By the lane in which a car enters. Each has both of its ends.
  std::vector<std::vector<StrandPoint>> lanes;
  Pose end;
  /// If so, each lane leads to the one on its right, and the last to the first.
  bool changes_lanes = false;
};

/// Refuses sizes with which a lane would bend too tightly to be built.
MaybeError check_piece(const Piece& piece, const LaneLayout& lanes);

/// Its points are as few as a spline needs, and no more than `spacing` apart.
PieceShape shape_piece(const Piece& piece, const LaneLayout& lanes, double spacing = 1e9);

}  // namespace pitwall

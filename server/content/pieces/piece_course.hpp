#pragma once

#include <span>
#include <vector>

#include "server/content/pieces/piece.hpp"

namespace pitwall {

/// A closed course may miss its start by this, in metres. The miss is spread over all its pieces.
inline constexpr double closing_tolerance = 0.005;

/// Where each piece starts, and then where the last one ends. The first is at the origin.
std::vector<Pose> place_pieces(std::span<const Piece> pieces, const LaneLayout& lanes);

/// For each route of a track, the piece that each of its points lies in.
using PiecesOfPoints = std::vector<std::vector<std::size_t>>;

/// Gives `track` its lanes and their routes. Each piece's points take their wall height and their
/// materials from its item of `finishes`. Refuses a closed course that does not meet its start.
Result<PiecesOfPoints> lay_pieces(std::span<const Piece> pieces,
                                  std::span<const RoutePoint> finishes, const LaneLayout& lanes,
                                  TrackSpec& track);

}  // namespace pitwall

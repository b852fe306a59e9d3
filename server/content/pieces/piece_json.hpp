#pragma once

#include <span>
#include <string>
#include <vector>

#include "server/content/field.hpp"
#include "server/content/pieces/piece.hpp"

namespace pitwall {

/// The simulation names route points, which a file of pieces does not have.
struct PieceNames {
  /// Of a track, or of a scene's track, that has been loaded before. Empty if it has no pieces.
  static PieceNames load(std::string_view name, ContentKind kind);

  /// With each route point named by its item of `pieces`.
  [[nodiscard]] Error rename(Error error) const;

  std::vector<std::vector<std::size_t>> items;  ///< By route, then by point.
};

/// Gives `track` the lanes of a track file that has `pieces`. Throws a `Refusal` if it cannot.
PieceNames read_pieces(const Field& root, TrackSpec& track);

/// A track file, with a line for each run of equal pieces, and only the sizes that are not
/// standard.
std::string write_pieces(std::string_view name, std::span<const Piece> pieces,
                         std::uint32_t lane_count);

}  // namespace pitwall

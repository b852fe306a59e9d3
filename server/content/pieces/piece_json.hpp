#pragma once

#include <span>
#include <string>

#include "server/content/field.hpp"
#include "server/content/pieces/piece.hpp"

namespace pitwall {

/// Gives `track` the lanes of a track file that has `pieces`. Throws a `Refusal` if it cannot.
void read_pieces(const Field& root, TrackSpec& track);

/// A track file, with a line for each run of equal pieces, and only the sizes that are not
/// standard.
std::string write_pieces(std::string_view name, std::span<const Piece> pieces,
                         std::uint32_t lane_count);

}  // namespace pitwall

#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/content/pieces/piece.hpp"

// A layout of the Mini4WD Online Track Editor: pieces on a floor, in no order and with no heights.
// Its x is our X and its y our Z, so it looks the same from above.
namespace pitwall {

/// One of the editor's kinds of piece. Sizes are in centimetres, as the editor has them.
struct EditorKind {
  std::string_view name;
  std::uint32_t lanes = 3;
  Piece::Kind kind = Piece::Kind::straight;
  /// From the piece's position, before it is turned. A car that enters at the first faces +x.
  std::array<std::array<double, 2>, 2> ends{};
  double turn_deg = 0;  ///< To the right, for that car.
  double radius = 0;
};

struct PieceEnd {
  Vec3 position;
  Vec3 outward;
};

struct LayoutPiece {
  const EditorKind* kind = nullptr;
  std::size_t number = 0;  ///< Its place in the text, from 1.
  double x = 0;
  double y = 0;
  double angle_deg = 0;
  int colour = 0;
  double level = 0;  ///< mm, at its first end. Only some editors write one.

  /// In metres.
  [[nodiscard]] PieceEnd end(std::size_t which) const;
  [[nodiscard]] bool is_start() const { return kind->name == "Str2"; }
  /// `piece 12 (Cor1 at 121, 641)`.
  [[nodiscard]] std::string label() const;
  /// As a car meets it, which may enter at its second end.
  [[nodiscard]] Piece as_driven(bool reversed) const;
};

struct Layout {
  std::vector<LayoutPiece> pieces;
  bool has_levels = false;
  bool has_old_corners = false;  ///< The editor has since changed where it puts some corners.
};

/// Reads the bare text, a script or a JSON export that holds it, or a share link.
Result<Layout> read_layout(std::string_view text);

}  // namespace pitwall

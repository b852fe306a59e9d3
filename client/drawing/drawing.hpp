#pragma once

#include "pitwall/c/art.h"
#include "pitwall/c/zones.h"
#include "pitwall/protocol/art.hpp"
#include "pitwall/sim/track.hpp"
#include "pitwall/sim/world.hpp"

namespace pitwall::abi {

/// In the order of `PitwallMaterial`.
inline constexpr std::array material_words{"custom", "rubber", "pe",      "abs",      "aluminium",
                                           "steel",  "carbon", "asphalt", "concrete", "dirt",
                                           "grass",  "snow",   "ice"};

struct DrawnSurface {
  PitwallSurface facts;
  const ArtSurface* source;  ///< In its piece's `art`. Null for the piece's bare shapes.
};

struct DrawnImage {
  PitwallImage facts;
  std::shared_ptr<const ArtImage> file;
};

struct Piece {
  PitwallPiece facts;
  std::string name;
  std::vector<Shape> colliders;
  std::vector<Shape> look;
  std::shared_ptr<const Art> art;
  std::vector<DrawnSurface> surfaces;
  Pose fixed_pose;
  /// What the world calls an obstacle or a dart.
  std::string body;
};

struct DrawnZone {
  PitwallZone facts;
  std::string name;
  std::vector<PitwallZoneCut> cuts;
};

/// What there is to draw of a world and never changes, in the structs of the C ABI. Races and the
/// scenes of `pitwall view` are both drawn from one.
class Drawing {
 public:
  /// Has its zones and gravity, and no pieces yet.
  explicit Drawing(const World& world);

  /// The world was built with this track.
  void add_track(const TrackSpec& track);
  void add_body(const BodySpec& body, PitwallPieceKind kind_if_fixed = PITWALL_PIECE_SCENERY);
  /// `car` is its index in the world.
  void add_car(const World& world, std::size_t car, std::int32_t seat);

  /// By the world's own physics version, since each pins its own materials.
  [[nodiscard]] PitwallMaterial material_of(const Material& material) const;

  std::vector<PitwallSection> route;
  std::vector<PitwallSection> branches;
  std::vector<PitwallMark> marks;
  std::vector<Piece> pieces;
  std::vector<DrawnImage> images;
  std::vector<DrawnZone> zones;
  PitwallVector gravity;

 private:
  void add_piece(Piece piece);
  PitwallSurface surface_of(const ArtMaterial& material);
  PitwallTexture texture_of(const ArtTexture& texture);

  std::uint32_t physics_version_;
};

std::int32_t kind_of(const PartSpec& part);
/// From 0 to 1, at which the part is broken.
float damage_share(const World& world, std::size_t slot, std::size_t part);

}  // namespace pitwall::abi

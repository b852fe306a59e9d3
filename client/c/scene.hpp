#pragma once

#include "pitwall/c/race.h"
#include "pitwall/protocol/match.hpp"

namespace pitwall::abi {

struct Piece {
  PitwallPiece facts;
  std::string name;
  std::vector<Shape> colliders;
  std::vector<Shape> look;
  Pose fixed_pose;
  /// What the world calls an obstacle or a dart.
  std::string body;
};

/// What there is to draw of a race, and never changes.
struct Scene {
  /// `race` was created from `setup`.
  Scene(MatchSetup match_setup, const RaceSetup& setup, const Race& race);

  MatchSetup match;
  std::string track_name;
  std::vector<std::string> car_names;
  Rules rules;
  std::string rules_sha256;
  std::vector<PitwallClassPart> class_parts;
  bool closed;
  std::vector<PitwallSection> route;
  std::vector<PitwallSection> branches;
  std::vector<PitwallMark> marks;
  std::vector<Piece> pieces;
  std::vector<Zone> zones;
  Vec3 gravity;
};

}  // namespace pitwall::abi

struct PitwallRace {
  const pitwall::abi::Scene* scene = nullptr;
  /// The owner sets these after each change. Without a race, the handle acts as a null one.
  const pitwall::Race* current = nullptr;
  bool predicted = false;
  /// The server's result, which `current` has not reached if the player was away at the end.
  const pitwall::MatchEnd* end = nullptr;
};

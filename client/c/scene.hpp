#pragma once

#include "client/drawing/drawing.hpp"
#include "pitwall/protocol/match.hpp"

namespace pitwall::abi {

/// What there is to draw of a race, and never changes.
struct Scene : Drawing {
  /// `race` was created from `setup`.
  Scene(MatchSetup match_setup, const RaceSetup& setup, const Race& race);

  MatchSetup match;
  std::string track_name;
  std::vector<std::string> car_names;
  Rules rules;
  std::string rules_sha256;
  std::vector<PitwallClassPart> class_parts;
  bool closed;
};

}  // namespace pitwall::abi

/// Its owner lends it only once it has a scene and a race, and sets the rest after each change.
struct PitwallRace {
  const pitwall::abi::Scene* scene = nullptr;
  const pitwall::Race* current = nullptr;
  bool predicted = false;
  /// The server's result, which `current` has not reached if the player was away at the end.
  const pitwall::MatchEnd* end = nullptr;
};

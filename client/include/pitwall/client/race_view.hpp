#pragma once

#include <vector>

#include "pitwall/sim/race.hpp"

// What a game draws. Units are SI. Axes are right-handed with +Y up; a car's nose is -Z.
namespace pitwall {

enum class Certainty : std::uint8_t {
  predicted,  ///< The client's guess, which a rollback may change.
  confirmed,  ///< From frames that the server has closed.
};

struct PartView {
  Pose pose;  ///< In the world.
  double damage_j = 0;
  bool broken = false;
};

struct CarView {
  Pose pose;
  Vec3 velocity;
  std::uint32_t charge = 0;  ///< What is left in the battery.
  std::uint32_t full_charge = 0;
  SkillSet held = 0;
  std::vector<PartView> parts;  ///< As in its `CarSpec`.
  double heat = 0;              ///< These three are as in `SkillState`.
  bool overheated = false;
  bool slipstream = false;
};

struct RaceView {
  Certainty certainty = Certainty::confirmed;
  std::uint32_t frame = 0;  ///< How many have run.
  std::uint32_t round = 0;
  bool started = false;
  bool over = false;
  std::vector<CarView> cars;        ///< By seat.
  std::vector<Standing> standings;  ///< Best first.
  std::vector<BodyState> bodies;    ///< All that can move, darts and obstacles too.
};

/// The names in `bodies` last as long as the race.
RaceView view_race(const Race& race, Certainty certainty);

}  // namespace pitwall

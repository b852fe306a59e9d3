#pragma once

#include <optional>
#include <span>
#include <vector>

#include "pitwall/sim/world.hpp"

namespace pitwall {

/// What one striker did to one part in a frame.
struct Hit {
  int car = 0;
  int part = 0;
  int by = -1;  ///< The car that owns what struck it, or -1.
  bool weapon = false;
  double joules = 0;
  bool broke = false;
};

/// Turns a step's blows into damage. It keeps no state.
class DamageSettler {
 public:
  /// `teams` has each car's, if it is in one.
  explicit DamageSettler(const Rules& rules, std::vector<std::optional<std::uint8_t>> teams = {});

  /// Call after each `World::step`. What a part cannot take goes on to its car's chassis.
  std::span<const Hit> settle(World& world);

 private:
  [[nodiscard]] bool are_team_mates(int car, int other) const;
  void note(const World& world, const ContactSide& struck, const ContactSide& striker,
            double energy);
  /// Gives what the part could not take.
  double deal(World& world, Hit hit);

  DamageRules damage_;
  SkillRules skills_;
  std::vector<std::optional<std::uint8_t>> teams_;
  std::vector<Hit> blows_;
  std::vector<Hit> hits_;
};

}  // namespace pitwall

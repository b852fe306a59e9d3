#pragma once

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

/// Turns a step's blows into damage. It keeps only scratch space.
class DamageSettler {
 public:
  DamageSettler();

  /// Call after each `World::step`. What a part cannot take goes on to its car's chassis.
  std::span<const Hit> settle(World& world);

 private:
  void note(const World& world, const ContactSide& struck, const ContactSide& striker,
            double energy);
  /// Gives what the part could not take.
  double deal(World& world, Hit hit);

  std::vector<Hit> blows_;
  std::vector<Hit> hits_;
};

}  // namespace pitwall

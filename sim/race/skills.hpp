#pragma once

#include <cstdint>

#include "pitwall/sim/race.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {

/// One car's skills. A boost only scales what the motor gives, so it acts through the tires.
class Skills {
 public:
  [[nodiscard]] bool ready(Skill skill) const {
    return skill == Skill::boost && recharge_frames_ == 0;
  }

  void press(Skill skill) {
    if (ready(skill)) recharge_frames_ = full_recharge;
  }

  /// Call once a frame, after the presses and before the world's step.
  void act(World& world, std::size_t car) {
    if (recharge_frames_ == full_recharge) {
      world.set_throttle(car, {race_constant("BOOST_IMPULSE"), race_constant("BOOST_TOP_SPEED")});
    } else if (recharge_frames_ == full_recharge - race_count("BOOST_FRAMES")) {
      world.set_throttle(car, {});
    }
    if (recharge_frames_ > 0) --recharge_frames_;
  }

  template <class Io, class Self>
  static void transfer(Io& io, Self& skills) {
    io(skills.recharge_frames_);
  }
  [[nodiscard]] bool valid() const { return recharge_frames_ < full_recharge; }

 private:
  static constexpr std::uint32_t full_recharge = race_count("BOOST_RECHARGE_FRAMES");
  static_assert(race_count("BOOST_FRAMES") < full_recharge);

  std::uint32_t recharge_frames_ = 0;
};

}  // namespace pitwall

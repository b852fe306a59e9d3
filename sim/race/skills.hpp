#pragma once

#include <cstdint>

#include "pitwall/sim/race.hpp"
#include "sim/math/bytes.hpp"
#include "sim/race/damage.hpp"

namespace pitwall {

/// One car's skills, and the ledger that pays for them.
class Skills {
 public:
  Skills() = default;
  /// With full batteries.
  explicit Skills(const CarSpec& car);

  [[nodiscard]] SkillState state() const {
    return {charge_, held_, heat_, overheated_, slipstream_};
  }
  [[nodiscard]] bool holds(Skill skill) const { return (held_ & skill_bit(skill)) != 0; }
  /// What a press would do.
  [[nodiscard]] Effect try_press(Skill skill, const SkillRules& rules, const World& world,
                                 std::size_t car) const;

  Effect press(Skill skill, const SkillRules& rules, World& world, std::size_t car);
  Effect release(Skill skill);
  /// Call once a frame, after the inputs and before the world's step.
  void act(const Rules& game, World& world, std::size_t car);
  /// A weapon's blow heats this motor, and cools that of its `striker`.
  void take_hit(const Hit& hit, const SkillRules& rules, Skills& striker);
  void set_slipstream(bool is_in_one) { slipstream_ = is_in_one; }
  /// Takes what the car's zones gave it in the step of this frame.
  void recharge(const World& world, std::size_t car, std::uint32_t frame);
  /// Ends every hold, boost and brake, for a car that leaves the road.
  void let_go(const SkillRules& rules);

  template <class Io, class Self>
  static void transfer(Io& io, Self& skills) {
    PITWALL_FIELDS(io, skills.charge_, skills.held_, skills.shot_owed_, skills.heat_,
                   skills.overheated_, skills.stall_frames_, skills.slipstream_);
    for (auto& skill_wait_frames : skills.wait_frames_) PITWALL_FIELDS(io, skill_wait_frames);
  }
  [[nodiscard]] bool valid(const SkillRules& rules, const CarSpec& car) const;

 private:
  std::uint16_t& wait(Skill skill) { return wait_frames_[static_cast<std::size_t>(skill)]; }
  /// Pays for one use. A hold that cannot go on ends.
  bool spend(Skill skill, const SkillRules& rules, const World& world, std::size_t car);
  bool work_weapon(bool wanted, const SkillRules& rules, const World& world, std::size_t car);
  void add_heat(double heat, const SkillRules& rules);

  std::uint32_t charge_ = 0;
  SkillSet held_ = 0;
  /// A weapon that is pressed while it reloads strikes once it can, however soon it is released.
  bool shot_owed_ = false;
  std::array<std::uint16_t, skill_names.size()> wait_frames_{};  ///< Until each is ready again.
  double heat_ = 0;
  bool overheated_ = false;
  std::uint16_t stall_frames_ = 0;  ///< How long the tires have yet to brake for that.
  bool slipstream_ = false;
  /// Since the last `act`, so that a hold pressed and released in one frame acts for that frame.
  SkillSet pressed_ = 0;
};

}  // namespace pitwall

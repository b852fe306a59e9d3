#pragma once

#include <deque>

#include "pitwall/client/bot_strength.hpp"
#include "pitwall/protocol/match.hpp"

namespace pitwall {

/// A bot's input lands this long after the state that it saw. It gives a server's simulation the
/// time to follow its clock, and holds offline too, so that both run the same race.
inline constexpr std::uint32_t bot_delay_frames = 6;

/// Plays `bot_inputs` in one seat, with the delay.
class BotDriver {
 public:
  BotDriver(std::uint8_t seat, std::uint64_t seed, BotStrength strength = BotStrength::expert)
      : seat_(seat), seed_(seed), strength_(strength) {}

  /// Call it once with each state. Gives inputs for frame `race.frame() + bot_delay_frames`.
  std::vector<AppliedInput> decide(const Race& race);
  /// Forgets all that it has decided but its own inputs among `waiting`.
  void restore(std::span<const AppliedInput> waiting);

 private:
  std::uint8_t seat_;
  std::uint64_t seed_;
  BotStrength strength_;
  /// By skill: the first state that shows its last input. Until then the policy would repeat that.
  std::array<std::uint32_t, skill_names.size()> shown_from_{};
};

/// Bots in a race that has no server.
class OfflineBots {
 public:
  explicit OfflineBots(std::uint64_t seed) : seed_(seed) {}

  void add(std::uint8_t seat, BotStrength strength = BotStrength::expert) {
    drivers_.emplace_back(seat, seed_, strength);
  }
  /// Call it once before each step, for that step's inputs.
  std::vector<Input> inputs(const Race& race);

  /// Those that have yet to land, which are all the state that the bots have.
  [[nodiscard]] const std::deque<AppliedInput>& waiting() const { return waiting_; }
  void restore(std::span<const AppliedInput> waiting);

 private:
  std::uint64_t seed_;
  std::vector<BotDriver> drivers_;
  std::deque<AppliedInput> waiting_;
};

}  // namespace pitwall

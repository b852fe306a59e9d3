#pragma once

#include <deque>

#include "pitwall/client/client.hpp"
#include "protocol/message.hpp"

namespace pitwall {

/// A second race that runs ahead of the confirmed one. It guesses that the player's own inputs land
/// where they ask and that nobody else has any. When a guess proves wrong it rolls back.
class Predictor {
 public:
  /// Past the last closed frame. It bounds the cost of a rollback.
  static constexpr std::uint32_t max_frames_ahead = frames_per_second;

  Predictor(Race race, std::uint8_t seat) : race_(std::move(race)), seat_(seat) {}

  /// Call once the confirmed race has run each frame.
  void confirm(std::span<const AppliedInput> inputs);
  /// The confirmed race has jumped.
  void invalidate() { stale_ = true; }
  /// Runs until `frames` have run. Gives whether it had to roll back.
  bool advance(const Race& confirmed, std::uint32_t frames, std::span<const AskedInput> waiting,
               std::vector<ClientEvent>& news);

  /// Whether this confirmed event was predicted. If so, that prediction is settled.
  bool claim(std::uint32_t frame, const RaceEvent& event);
  /// Withdraws the predictions that closed frames before this one have passed by.
  void withdraw(std::uint32_t frame, std::vector<ClientEvent>& news);

  [[nodiscard]] const Race& race() const { return race_; }

 private:
  using Guesses = std::deque<std::vector<Input>>;

  [[nodiscard]] Guesses guess(std::uint32_t first, std::uint32_t end,
                              std::span<const AskedInput> waiting) const;
  std::vector<ClientEvent>::iterator find_foreseen(std::uint32_t frame, const RaceEvent& event);

  Race race_;
  std::uint8_t seat_;
  Guesses guessed_;  ///< For each frame that it has run past the confirmed race.
  bool stale_ = false;
  std::vector<ClientEvent> foreseen_;
};

}  // namespace pitwall

#pragma once

#include "pitwall/protocol/replay.hpp"
#include "server/match/input_queue.hpp"
#include "server/match/plan.hpp"

namespace pitwall {

/// The server's race and its closed frames. Nothing but inputs reaches it.
class Lockstep {
 public:
  static constexpr std::uint32_t frames_per_hash = 10;

  Lockstep(Race race, const Lineup& lineup);

  MaybeError ask(std::uint8_t seat, std::span<const AskedInput> inputs);
  /// Takes the seat out of the race on the open frame.
  void quit(std::uint8_t seat) { seats_[seat].quitting = true; }
  /// Runs the open frame with the inputs that it has, and gives them.
  std::span<const AppliedInput> close_frame();

  /// Closed frames from `first` on: as many as one message holds.
  [[nodiscard]] Frames frames_from(std::uint32_t first) const;
  /// Whether the server sent another hash for that frame.
  [[nodiscard]] bool contradicts(const FrameHash& claim) const;
  [[nodiscard]] std::uint64_t initial_hash() const { return initial_hash_; }
  [[nodiscard]] std::uint32_t next_sequence(std::uint8_t seat) const;
  [[nodiscard]] const Race& race() const { return race_; }

  MatchEnd finish(const std::string& reason) { return recorder_.finish(race_, reason); }
  std::vector<ReplayRecord> take_records() { return recorder_.take_records(); }

 private:
  struct SeatInputs {
    bool bot = false;
    bool quitting = false;
    InputQueue queue;
  };

  void gather_inputs(std::uint8_t seat);

  Race race_;
  ReplayRecorder recorder_;
  std::uint64_t seed_;
  std::uint64_t initial_hash_;
  std::vector<SeatInputs> seats_;
  std::vector<AppliedInput> applied_;
  std::vector<FrameHash> hashes_;
};

}  // namespace pitwall

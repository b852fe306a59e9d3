#pragma once

#include "protocol/replay_recorder.hpp"
#include "server/match/input_queue.hpp"
#include "server/match/options.hpp"

namespace pitwall {

/// The server's race and its closed frames. Nothing but inputs reaches it.
class Lockstep {
 public:
  static constexpr std::uint32_t frames_per_hash = 10;

  /// What the last frame ran with.
  struct Closed {
    std::span<const AppliedInput> inputs;
    std::span<const std::optional<InputArrival>> arrivals;  ///< Empty for the server's own inputs.
  };

  Lockstep(Race race, const Lineup& lineup, const MatchOptions& options);

  /// Takes the seat's input number `next_sequence`. See `InputQueue::push`.
  std::optional<RefusalReason> ask(std::uint8_t seat, const AskedInput& input, bool own_seat,
                                   Duration open_for);
  /// Takes the seat out of the race on the open frame.
  void quit(std::uint8_t seat) { seats_[seat].quitting = true; }
  /// Runs the open frame with the inputs that it has. `present` has a bit for each connected seat.
  Closed close_frame(std::uint64_t present, Duration open_for);

  /// Closed frames from `first` until `end`, or as many of them as one message holds.
  [[nodiscard]] Frames frames_between(std::uint32_t first, std::uint32_t end) const;
  /// Whether the server sent another hash for that frame.
  [[nodiscard]] bool contradicts(const FrameHash& claim) const;
  [[nodiscard]] std::uint64_t initial_hash() const { return initial_hash_; }
  [[nodiscard]] const InputQueue& queue(std::uint8_t seat) const { return seats_[seat].queue; }
  /// As of the last closed frame.
  [[nodiscard]] std::uint64_t present() const { return present_; }
  [[nodiscard]] const Race& race() const { return race_; }
  [[nodiscard]] ReplayRecorder& recorder() { return recorder_; }

  MatchEnd finish(const std::string& reason);

 private:
  struct SeatInputs {
    bool bot = false;
    bool quitting = false;
    InputQueue queue;
  };

  void gather_players_inputs(std::uint8_t seat, Duration open_for);
  void gather_bots_inputs(std::uint8_t seat);
  void note_presence(std::uint64_t present);

  Race race_;
  ReplayRecorder recorder_;
  std::function<void(FrameStage)> end_stage_;
  std::uint64_t seed_;
  std::uint64_t initial_hash_;
  std::uint64_t present_ = 0;
  std::vector<SeatInputs> seats_;

  // The whole match so far,
  std::vector<AppliedInput> applied_;
  std::vector<FrameHash> hashes_;
  std::vector<SeatChange> seat_changes_;
  // and the last frame.
  std::vector<Input> inputs_;
  std::vector<std::optional<InputArrival>> arrivals_;
};

}  // namespace pitwall

#pragma once

#include "server/match/frame_clock.hpp"
#include "server/match/input_queue.hpp"
#include "server/match/write_ahead.hpp"

namespace pitwall {

/// Decides which inputs each frame has. It never sees the race.
class Relay {
 public:
  Relay(std::size_t seats, std::uint32_t max_presses_per_s);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;

  /// Opens frame 0.
  void start(Instant now);
  /// In place of `start`: goes on from all that an earlier process journalled. The players who were
  /// connected then count as connected until `end_pause`, unless they come back and go again.
  void restore(const JournalEntry& history, Instant now);
  /// Starts the clock again.
  void end_pause(Instant now);
  /// Whether the seat's player was connected to the earlier process, and has yet to come back.
  [[nodiscard]] bool awaits(std::uint8_t seat) const { return seats_[seat].awaited; }
  /// Takes the seat's input number `next_sequence`. See `InputQueue::push`.
  std::optional<RefusalReason> ask(std::uint8_t seat, const AskedInput& input, bool own_seat,
                                   Instant arrived);
  /// If its frame has closed, it takes the open one, and is recorded as late.
  void ask_for_bot(const AppliedInput& input) { bot_inputs_.push_back(input); }
  /// Takes the seat out of the race on the open frame.
  void quit(std::uint8_t seat) { seats_[seat].quitting = true; }
  /// For the replay. It lands on the open frame.
  void note(std::uint8_t seat, SeatNote::Kind kind, std::uint32_t value = 0);
  /// Closes the open frame with the inputs that it has, and gives them. `present` has a bit for
  /// each connected seat.
  std::span<const ClosedInput> close_frame(std::uint64_t present, Instant now);
  /// No more frames will close, so the inputs that wait are noted as after the end.
  void stop();

  /// Those that no simulated frame has taken yet, in order of frame.
  [[nodiscard]] const std::deque<SeatNote>& notes() const { return notes_; }
  void forget_notes_before(std::uint32_t frame);

  [[nodiscard]] bool began() const { return began_; }
  [[nodiscard]] std::uint32_t open_frame() const { return log.closed(); }
  /// When the open frame became so.
  [[nodiscard]] Instant opened_at() const { return opened_at_; }
  [[nodiscard]] std::uint32_t next_sequence(std::uint8_t seat) const {
    return seats_[seat].queue.next_sequence();
  }
  /// No input of the seat before this sequence number acts on `frame` or later.
  [[nodiscard]] std::uint32_t next_applied(std::uint8_t seat, std::uint32_t frame) const;

  FrameLog log;
  WriteAhead journal{log};
  FrameClock clock;

 private:
  struct SeatInputs {
    InputQueue queue;
    bool quitting = false;
    bool awaited = false;
  };

  void keep(const SeatNote& note);
  void note_refusal(std::uint8_t seat, const AskedInput& input, SeatNote::Kind why);
  void gather_inputs(std::uint8_t seat, Duration open_for);
  bool note_presence(std::uint64_t present);

  std::vector<SeatInputs> seats_;
  std::deque<AppliedInput> bot_inputs_;
  std::deque<SeatNote> notes_;
  std::uint64_t present_ = 0;
  Instant opened_at_;
  bool began_ = false;
};

}  // namespace pitwall

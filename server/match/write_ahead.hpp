#pragma once

#include <deque>
#include <utility>

#include "server/match/frame_log.hpp"

namespace pitwall {

/// Holds closed frames back until the journal has them, so that whatever a player has been told
/// outlives the process.
class WriteAhead {
 public:
  /// How far an entry vouches for frames without inputs that have yet to close.
  static constexpr std::uint32_t horizon_frames = frames_per_second / 2;

  explicit WriteAhead(const FrameLog& log) : log_(log) {}

  /// For the next entry.
  void add(const SeatNote& note);
  /// Makes an entry of what has closed since the last, if that frame is `eventful` or the horizon
  /// is near.
  void after_frame(bool eventful);
  /// The host writes these in order, and calls `confirm` with the `end` of each.
  std::vector<JournalEntry> take_entries() { return std::exchange(entries_, {}); }
  void confirm(std::uint32_t end);
  /// From now on no frame waits, and nothing more is journalled. False if that was so already.
  bool give_up();

  /// The frames before this one may be sent and simulated.
  [[nodiscard]] std::uint32_t released() const;

 private:
  struct Unconfirmed {
    std::uint32_t end = 0;
    bool eventful = false;  ///< Its last frame must wait for it.
  };

  const FrameLog& log_;
  std::vector<SeatNote> notes_;
  std::vector<JournalEntry> entries_;
  std::deque<Unconfirmed> unconfirmed_;
  std::uint32_t last_end_ = 0;
  std::uint32_t confirmed_horizon_ = 0;
  bool given_up_ = false;
};

}  // namespace pitwall

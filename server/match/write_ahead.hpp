#pragma once

#include <deque>
#include <utility>

#include "server/match/frame_log.hpp"

namespace pitwall {

/// Holds closed frames and refusals back until the journal has them, so that whatever a player has
/// been told outlives the process.
class WriteAhead {
 public:
  static constexpr std::uint32_t horizon_frames = journal_horizon_frames;

  explicit WriteAhead(const FrameLog& log) : log_(log) {}

  /// The journal has all that the log has.
  void go_on() { last_end_ = horizon_ = confirmed_horizon_ = log_.closed(); }
  /// These two are for the next entry.
  void add(const SeatNote& note);
  void add(const TakenInput& input);
  /// Makes an entry of what has closed since the last, if that frame is `eventful` or the horizon
  /// is near.
  void after_frame(bool eventful);
  /// Makes an entry that vouches for no frame past those that have closed.
  void stop_short();
  /// The host writes these in order, and calls `confirm` for each.
  std::vector<JournalEntry> take_entries();
  void confirm();
  /// From now on nothing waits, and nothing more is journalled. False if that was so already.
  bool give_up();

  /// The frames before this one may be sent and simulated.
  [[nodiscard]] std::uint32_t released() const;
  /// The refusals that may now be told.
  std::vector<TakenInput> take_refusals();
  [[nodiscard]] bool given_up() const { return given_up_; }

 private:
  struct Unconfirmed {
    std::uint32_t end = 0;
    std::uint32_t horizon = 0;
    bool eventful = false;  ///< Its last frame must wait for it.
    std::size_t refusals = 0;
  };

  void make_entry(bool eventful);

  const FrameLog& log_;
  std::vector<SeatNote> notes_;
  std::vector<TakenInput> taken_;
  std::vector<JournalEntry> entries_;
  std::deque<Unconfirmed> unconfirmed_;
  std::vector<TakenInput> untold_refusals_;
  std::size_t confirmed_refusals_ = 0;  ///< The first of those,
  std::size_t new_refusals_ = 0;        ///< and the last, which are in no entry yet.
  std::uint32_t last_end_ = 0;
  std::uint32_t horizon_ = 0;
  std::uint32_t confirmed_horizon_ = 0;
  bool given_up_ = false;
};

}  // namespace pitwall

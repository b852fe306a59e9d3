#pragma once

#include "protocol/replay_file.hpp"
#include "protocol/seat_tracker.hpp"

namespace pitwall {

/// Turns a race into records. It only gathers values, so it is cheap enough for the tick's thread.
class ReplayRecorder {
 public:
  ReplayRecorder(const MatchSetup& setup, std::span<const Content> content);
  /// For a race run offline: bakes its content.
  explicit ReplayRecorder(const RaceSetup& setup);

  /// For a race that was restored from a keyframe of its replay. `tracker` has come as far.
  void go_on_from(std::uint32_t frame, SeatTracker tracker);

  /// Call after each `race.step(inputs)`. `arrivals` is empty, or has an item for each input.
  void record_frame(const Race& race, std::span<const AppliedInput> inputs,
                    std::span<const std::optional<InputArrival>> arrivals = {});
  void record_frame(const Race& race, std::span<const Input> inputs);
  /// One for each input of the last frame that has an arrival, in the same order.
  [[nodiscard]] std::span<const Receipt> receipts() const { return receipts_; }

  /// These three land on the open frame. One record keeps 16 refusals of a seat, and 16 other
  /// notes, among which is always its last coming or going.
  void record_note(std::uint8_t seat, SeatNote::Kind kind);
  void record_refusal(const Input& input, std::uint32_t asked_frame, SeatNote::Kind why);
  /// Call it with every measurement: it keeps those that tell something new.
  void record_round_trip(std::uint8_t seat, std::uint32_t milliseconds);

  /// Call once. A race that is not over is recorded as aborted, for `reason`.
  MatchEnd finish(const Race& race, const std::string& reason = {});

  /// The records completed since the last call.
  std::vector<ReplayRecord> take_records();

 private:
  /// `content` begins with the track, and ends with the rules.
  ReplayRecorder(const RaceSetup& setup, const std::vector<Content>& content);
  bool add_note(SeatNote note);
  void close_frames(const Race& race);

  std::vector<ReplayRecord> records_;
  ReplayFrames open_;
  SeatTracker tracker_;
  Receipt blank_receipt_;
  std::vector<Receipt> receipts_;
  std::vector<std::optional<SeatNote>> round_trips_;  ///< The last that was kept, by seat.
};

/// The seats of a race run offline, which bots play.
std::vector<SeatSetup> offline_seats(const RaceSetup& setup);

/// How a race that has come this far ends: finished if it is over, else aborted for `reason`. It
/// leaves `seats` to the caller.
MatchEnd end_of(const Race& race, const std::string& reason);

}  // namespace pitwall

#pragma once

#include <map>

#include "pitwall/protocol/replay.hpp"

namespace pitwall {

/// All that a replay says, as far as its chain and signatures are sound. These are the file's
/// claims: a `Verifier` tells whether they hold. Each list is in order of frame, and names only
/// seats and parts that the race has.
struct Replay {
  ReplayHeader header;
  RaceSetup setup;
  std::uint32_t frames = 0;
  std::vector<RecordedInput> inputs;
  std::vector<RecordedEvent> events;
  std::vector<SeatNote> notes;
  std::vector<Keyframe> keyframes;
  std::vector<ReplayPause> pauses;
  std::optional<ReplayRecovery> recovery;
  std::optional<MatchEnd> end;
  std::vector<PublicKey> signers;
  /// Why the rest of the file was left unread, unless it was only cut off.
  std::string fault;

  /// What each kind of record takes in the file.
  struct Sizes {
    std::size_t content = 0;
    std::size_t frames = 0;
    std::size_t keyframes = 0;
  } bytes;

  [[nodiscard]] std::span<const RecordedInput> inputs_of(std::uint32_t frame) const;
};

/// Simulates nothing, so it reads a replay of any physics version.
Result<Replay> load_replay(ByteView file);

/// Shows any frame of a replay.
class ReplayPlayer {
 public:
  static Result<ReplayPlayer> create(Replay replay);

  /// Afterwards `race().frame()` is `frame`, or the replay's last if it has fewer, and the race's
  /// events, effects and contacts are those of the frame before. It simulates from the nearest
  /// state that it knows: the present one, one that it passed earlier, or a keyframe.
  void seek(std::uint32_t frame);
  /// Keeps the state of a race that has run this replay, such as a `Verifier`'s, for quicker seeks.
  void remember(const Race& race);

  [[nodiscard]] const Race& race() const { return race_; }
  [[nodiscard]] const Replay& replay() const { return replay_; }

 private:
  ReplayPlayer(Replay replay, Race race);
  void start_before(std::uint32_t frame);
  bool restore(const Bytes& state, std::uint32_t frame);

  Replay replay_;
  Race race_;
  Snapshot snapshot_;
  std::map<std::uint32_t, Bytes> passed_;  ///< States by frame.
  std::uint32_t spacing_;                  ///< Of those.
};

/// By seat, for a replay whose end lacks them. It leaves the player at the replay's last frame.
std::vector<SeatResult> recount_seats(ReplayPlayer& player);

}  // namespace pitwall

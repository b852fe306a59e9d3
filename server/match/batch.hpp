#pragma once

#include "pitwall/sim/counters.hpp"
#include "protocol/journal.hpp"
#include "protocol/replay_file.hpp"
#include "server/match/link.hpp"
#include "server/telemetry/metrics.hpp"

// All that passes between a match's relay and its simulation, which may be on different threads.
namespace pitwall {

enum class SnapshotKind : std::uint8_t { none, plain, labelled };

/// Closed frames to simulate, from where the simulation stands.
struct Batch {
  std::uint32_t end = 0;
  std::vector<ClosedInput> inputs;             ///< In order of frame.
  std::vector<SeatNote> notes;                 ///< In order of frame.
  SnapshotKind snapshot = SnapshotKind::none;  ///< Of the state in which it stops.
  /// The clock has stopped. What the batch holds past `end` or past the finish never runs.
  bool last = false;
  bool urgent = false;  ///< Its result should not wait for the next tick.
  bool whole = false;   ///< It does not stop short to give other matches a turn.
};

struct EncodedState {
  std::uint32_t frame = 0;  ///< How many frames have run.
  Bytes snapshot;
  Bytes labelled;  ///< If it was asked for.
};

/// How the replay ends if no later frame is simulated. With it in hand, ending a match never has to
/// wait for a step to return.
struct Ending {
  std::vector<ReplayRecord> records;  ///< All that comes before `end`.
  MatchEnd end;                       ///< Without a reason.
};

struct FrameCost {
  StageSeconds stages_s{};
  std::size_t contacts = 0;
  StepCounters counters;
};

/// What a simulation yields for a batch. It may have stopped short of the batch's end.
struct BatchResult {
  struct SeatReceipt {
    std::uint8_t seat = 0;
    InputReceipt receipt;
  };

  std::uint32_t frame = 0;  ///< How many frames have run in all.
  bool over = false;
  bool last = false;  ///< A last batch has been dealt with in full.
  std::vector<FrameHash> hashes;
  std::vector<SeatReceipt> receipts;
  std::vector<AppliedInput> bot_inputs;  ///< For frames to come.
  std::vector<ReplayRecord> records;
  std::vector<EncodedState> spectator_states;
  std::optional<EncodedState> snapshot;
  std::optional<Ending> ending;  ///< Empty while the last one still holds all that was given out.
  std::vector<FrameCost> costs;  ///< Of each frame that ran.
};

}  // namespace pitwall

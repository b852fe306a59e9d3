#pragma once

#include <optional>
#include <variant>

#include "pitwall/protocol/content.hpp"

// A replay is a stream of hash-chained records, appended as the match runs: a header, the content,
// runs of frames, and the end. docs/replays.md gives the bytes.
namespace pitwall {

inline constexpr std::uint32_t replay_format_version = 1;
/// No record holds more frames, so a short file cannot ask for a long simulation.
inline constexpr std::uint32_t frames_per_record = 30;

struct ReplayHeader {
  MatchSetup setup;
  std::vector<OfferedConstant> constants;
};

/// Written for each frame that has inputs and for the last of a record, so that a change is traced
/// to its own frame.
struct FrameCheck {
  std::uint32_t frame = 0;
  std::uint32_t inputs_check = 0;  ///< `check_inputs` of that frame's inputs.
  std::uint64_t hash = 0;          ///< Of the state once that frame has run.
};

std::uint32_t check_inputs(std::span<const AppliedInput> inputs);

struct RecordedEvent {
  std::uint32_t frame = 0;
  RaceEvent event;
};

struct ReplayFrames {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::vector<AppliedInput> inputs;   ///< In order of frame.
  std::vector<FrameCheck> checks;     ///< In order of frame.
  std::vector<RecordedEvent> events;  ///< In order of frame.
};

using ReplayRecord = std::variant<ReplayHeader, Content, ReplayFrames, MatchEnd>;

/// Turns a race into records. It only gathers values, so it is cheap enough for the tick's thread.
class ReplayRecorder {
 public:
  ReplayRecorder(const MatchSetup& setup, std::span<const Content> content);
  /// For a race run offline: bakes its content.
  explicit ReplayRecorder(const RaceSetup& setup);

  /// Call after each `race.step(inputs)`.
  void record_frame(const Race& race, std::span<const AppliedInput> inputs);
  void record_frame(const Race& race, std::span<const Input> inputs);
  /// Call once. A race that is not over is recorded as aborted, for `reason`.
  MatchEnd finish(const Race& race, const std::string& reason = {});

  /// The records completed since the last call.
  std::vector<ReplayRecord> take_records();

 private:
  void begin(const MatchSetup& setup, std::span<const Content> content);
  void close_frames(const Race& race);

  std::vector<ReplayRecord> records_;
  ReplayFrames open_;
};

/// Encodes and chains records.
class ReplayWriter {
 public:
  /// The bytes to append to the file.
  Bytes write(std::span<const ReplayRecord> records);

 private:
  std::optional<Digest> link_;
};

/// A whole file at once.
inline Bytes encode_replay(std::span<const ReplayRecord> records) {
  return ReplayWriter().write(records);
}

class ReplayReader {
 public:
  enum class Status {
    intact,
    changed,   ///< The chain breaks here. `record` is what the bytes now say, if they say anything.
    unknown,   ///< Intact, but not a record that this build can read.
    cut_off,   ///< The file stops inside a record.
    finished,  ///< The file stops between records.
  };
  struct Entry {
    Status status;
    std::size_t offset;  ///< Where the record begins in the file.
    std::optional<ReplayRecord> record;
  };

  /// Refuses what is not a replay, or is one of a later format. `file` must outlive the reader.
  static Result<ReplayReader> open(ByteView file);

  /// Stop at the first entry that is not `intact`.
  Entry next();

 private:
  explicit ReplayReader(ByteView file);

  ByteView file_;
  std::size_t offset_;
  Digest link_;
};

}  // namespace pitwall

#pragma once

#include <optional>
#include <variant>

#include "pitwall/protocol/receipt.hpp"

// A replay is a stream of records, appended as the match runs: a header, the content, runs of
// frames with keyframes between them, and the end. Each is compressed, chained to those before it
// and signed. docs/replays.md gives the bytes.
namespace pitwall {

inline constexpr std::uint32_t replay_format_version = 1;
/// No record holds more frames, so a short file cannot ask for a long simulation, and a crash loses
/// less than a second. Fewer would cost more signatures.
inline constexpr std::uint32_t frames_per_record = 40;
inline constexpr std::uint32_t frames_per_keyframe = 6 * frames_per_record;

struct ReplayHeader {
  MatchSetup setup;
  std::vector<OfferedConstant> constants;
  std::uint64_t started_unix_ms = 0;  ///< By the server's clock; 0 for a race run offline.
};

/// Of a frame's inputs and the state's hash once it has run, so that a change is traced to its own
/// frame.
std::uint16_t check_frame(std::span<const RecordedInput> inputs, std::uint64_t hash);

struct RecordedEvent {
  std::uint32_t frame = 0;
  RaceEvent event;
};

/// What the server saw of one seat's connection. It changes nothing in the race.
struct SeatNote {
  enum class Kind : std::uint8_t {
    joined,
    dropped,
    left,
    expelled,
    desynced,
    round_trip,  ///< `value` is in milliseconds.
    // An input that no frame ran with. `value` is the frame that it asked for.
    too_far_ahead,
    other_seat,
    too_fast,
    after_the_end,
  };

  std::uint32_t frame = 0;  ///< The frame that was open.
  std::uint8_t seat = 0;
  Kind kind = Kind::joined;
  std::uint32_t value = 0;
  Action action = Action::press;  ///< Of a refused input, as is `skill`.
  Skill skill = Skill::boost;

  [[nodiscard]] bool is_refusal() const { return kind >= Kind::too_far_ahead; }
  bool operator==(const SeatNote&) const = default;
};
std::string_view note_name(SeatNote::Kind kind);

/// Each list is in order of frame.
struct ReplayFrames {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint64_t hash = 0;  ///< Of the state once the last has run.
  std::vector<RecordedInput> inputs;
  std::vector<std::uint16_t> checks;  ///< `check_frame` of each frame that has inputs.
  std::vector<RecordedEvent> events;
  std::vector<SeatNote> notes;
};

struct Keyframe {
  std::uint32_t frame = 0;  ///< How many have run.
  Bytes state;              ///< A `Snapshot`'s.
};

/// The server died, and wrote the end that follows when it started again.
struct ReplayRecovery {
  std::uint64_t unix_ms = 0;
};

using ReplayRecord =
    std::variant<ReplayHeader, Content, ReplayFrames, Keyframe, ReplayRecovery, MatchEnd>;

/// Turns a race into records. It only gathers values, so it is cheap enough for the tick's thread.
class ReplayRecorder {
 public:
  ReplayRecorder(const MatchSetup& setup, std::span<const Content> content);
  /// For a race run offline: bakes its content.
  explicit ReplayRecorder(const RaceSetup& setup);

  /// Call after each `race.step(inputs)`. `arrivals` is empty, or has an item for each input.
  void record_frame(const Race& race, std::span<const AppliedInput> inputs,
                    std::span<const std::optional<InputArrival>> arrivals = {});
  void record_frame(const Race& race, std::span<const Input> inputs);
  /// One for each input of the last frame that has an arrival, in the same order.
  [[nodiscard]] std::span<const Receipt> receipts() const { return receipts_; }

  /// These three land on the open frame. One record keeps 16 refusals of a seat, and 16 other
  /// notes.
  void record_note(std::uint8_t seat, SeatNote::Kind kind);
  void record_refusal(const Input& input, std::uint32_t asked_frame, SeatNote::Kind why);
  /// Call it with every measurement: it keeps those that tell something new.
  void record_round_trip(std::uint8_t seat, std::uint32_t milliseconds);

  /// Call once. A race that is not over is recorded as aborted, for `reason`.
  MatchEnd finish(const Race& race, const std::string& reason = {});

  /// The records completed since the last call.
  std::vector<ReplayRecord> take_records();

 private:
  void begin(const MatchSetup& setup, std::span<const Content> content);
  bool add_note(SeatNote note);
  void close_frames(const Race& race);

  std::vector<ReplayRecord> records_;
  ReplayFrames open_;
  Receipt blank_receipt_;
  std::vector<Receipt> receipts_;
  std::vector<std::optional<SeatNote>> round_trips_;  ///< The last that was kept, by seat.
};

/// How a race that has come this far ends: finished if it is over, else aborted for `reason`.
MatchEnd end_of(const Race& race, const std::string& reason);

class ReplayReader {
 public:
  enum class Status {
    intact,
    changed,   ///< The chain breaks here. `record` is what the bytes now say, if they say anything.
    forged,    ///< The chain is whole, but from here on the signatures are not the signer's.
    unknown,   ///< Intact, but not a record that this build can read.
    cut_off,   ///< The file stops inside a record.
    finished,  ///< The file stops between records.
  };
  struct Entry {
    Status status;
    std::size_t offset;  ///< Where the record begins in the file.
    std::size_t size;    ///< What it takes there, with its link and signature.
    std::optional<ReplayRecord> record;
  };
  /// The part of the file whose links and signatures are all sound.
  struct SoundPart {
    std::size_t size = 0;
    Status then = Status::finished;  ///< What follows it.
    /// In order; none if it is unsigned. A second key is that of a server which sealed it later.
    std::vector<PublicKey> signers;
    Digest link{};         ///< The last,
    std::size_t tail = 0;  ///< and how many bytes follow it.
  };

  /// Checks the chain and the signatures. Refuses what is not a replay, or is one of a later
  /// format. `file` must outlive the reader.
  static Result<ReplayReader> open(ByteView file);

  [[nodiscard]] const SoundPart& sound_part() const { return sound_; }
  /// Stop at the first entry that is not `intact`.
  Entry next();

 private:
  ReplayReader(ByteView file, SoundPart sound);

  ByteView file_;
  SoundPart sound_;
  std::size_t offset_;
};

/// Encodes, compresses, chains and signs records. Native builds only.
class ReplayWriter {
 public:
  /// Without a key the replay is unsigned.
  explicit ReplayWriter(std::optional<SigningKey> key = std::nullopt) : key_(std::move(key)) {}
  /// Goes on after the sound part of a file that is signed.
  ReplayWriter(SigningKey key, ByteView file, const ReplayReader::SoundPart& sound);

  /// The bytes to append to the file.
  Bytes write(std::span<const ReplayRecord> records);

 private:
  void append_block(Bytes& out, ByteView body);

  std::optional<SigningKey> key_;
  std::optional<Digest> link_;
  Bytes unlinked_;  ///< What the file has after its last link.
  bool key_is_named_ = false;
};

/// A whole file at once.
inline Bytes encode_replay(std::span<const ReplayRecord> records,
                           std::optional<SigningKey> key = std::nullopt) {
  return ReplayWriter(std::move(key)).write(records);
}

}  // namespace pitwall

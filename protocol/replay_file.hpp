#pragma once

#include <optional>
#include <variant>

#include "pitwall/protocol/replay.hpp"
#include "protocol/match_content.hpp"
#include "protocol/signing.hpp"

// A replay is a stream of records, appended as the match runs: a header, the content, runs of
// frames with keyframes between them, and the end. Each is compressed, chained to those before it
// and signed. docs/replays.md gives the bytes.
namespace pitwall {

inline constexpr std::uint32_t replay_format_version = 1;
/// No record holds more frames, so a short file cannot ask for a long simulation, and a crash loses
/// less than a second. Fewer would cost more signatures.
inline constexpr std::uint32_t frames_per_record = 40;
inline constexpr std::uint32_t frames_per_keyframe = 6 * frames_per_record;

/// Of a frame's inputs and the state's hash once it has run, so that a change is traced to its own
/// frame.
std::uint16_t check_frame(std::span<const RecordedInput> inputs, std::uint64_t hash);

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

using ReplayRecord = std::variant<ReplayHeader, Content, ReplayFrames, Keyframe, ReplayRecovery,
                                  MatchEnd, ReplayPause>;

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

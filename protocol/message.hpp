#pragma once

#include <optional>
#include <variant>

#include "pitwall/protocol/answers.hpp"
#include "protocol/match_content.hpp"

// What a client and the server say to each other. schemas/message.fbs describes each field, and
// docs/protocol.md gives the order.
namespace pitwall {

inline constexpr std::uint32_t protocol_version = 2;
/// With its size prefix.
inline constexpr std::uint32_t max_message_bytes = 64U << 10;
/// Of one seat. More wait for the next frame, which bounds what one player makes the others read.
inline constexpr std::size_t max_inputs_per_frame = 4;
/// The state is hashed once frames 9, 19 and so on have run.
inline constexpr std::uint32_t frames_per_hash = 10;

struct PhysicsOffer {
  std::uint32_t physics_version = 0;
  std::vector<OfferedConstant> constants;
};

struct Hello {
  std::uint32_t protocol_version = 0;
  std::vector<PhysicsOffer> offers;
  std::string ticket;
  std::string car_name;
  std::optional<ContentRef> car_upload;
  bool spectate = false;  ///< Never take a seat. Without a ticket, watch `match_id`.
  std::string match_id;
  bool datagrams = false;
  bool light = false;
  bool predicts = false;
};

struct ContentRequest {
  ContentRef content;
  std::uint32_t offset = 0;
  std::uint32_t max_message_bytes = 0;  ///< 0 for the protocol's limit.
};

struct ContentChunk {
  ContentRef content;
  std::uint32_t offset = 0;
  Bytes bytes;
};

struct Loaded {
  std::uint64_t hash = 0;
  std::uint32_t frames_received = 0;
  std::uint64_t journal_lost_proof = 0;
};

struct AskedInput {
  std::uint32_t sequence = 0;
  std::uint32_t frame = 0;
  Action action = Action::press;
  Skill skill = Skill::boost;
  bool operator==(const AskedInput&) const = default;
};

/// The hash of the state once `frame` has run.
struct FrameHash {
  std::uint32_t frame = 0;
  std::uint64_t hash = 0;
  bool operator==(const FrameHash&) const = default;
};

/// Times are microseconds on the clock of whoever read them, and wrap.
struct Ping {
  std::uint32_t client_us = 0;
  std::uint32_t server_us = 0;  ///< Of the last `Pong`, or 0,
  std::uint32_t held_us = 0;    ///< and how long ago that came.
  bool operator==(const Ping&) const = default;
};

struct Pong {
  std::uint32_t client_us = 0;  ///< Of the `Ping`,
  std::uint32_t held_us = 0;    ///< and how long ago that came.
  std::uint32_t server_us = 0;
  std::uint32_t open_frame = 0;
  /// When `open_frame` is due to close. Empty unless a paced race runs.
  std::optional<std::uint32_t> due_us;
  bool operator==(const Pong&) const = default;
};

/// All that a client says while it races, on the stream or in a datagram.
struct Inputs {
  std::vector<AskedInput> inputs;
  std::uint32_t before_frame = 0;
  std::uint8_t seat = 0;
  std::uint32_t frames_received = 0;
  std::vector<FrameHash> hashes;
  std::optional<Ping> ping;
  std::uint32_t next_receipt = 0;  ///< On the stream only.
  bool operator==(const Inputs&) const = default;
};

/// All that the server says while it races, on the stream or in a datagram.
struct Frames {
  /// So that a short message cannot ask for a long simulation.
  static constexpr std::uint32_t max_count = 600;

  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::vector<AppliedInput> inputs;      ///< In order of frame.
  std::vector<FrameHash> hashes;         ///< In order, of these frames or of earlier ones.
  std::vector<SeatChange> seat_changes;  ///< In order of frame.
  std::uint32_t next_sequence = 0;
  std::optional<Pong> pong;
  bool operator==(const Frames&) const = default;
};

struct InputReceipt {
  std::uint32_t sequence = 0;
  Bytes signed_receipt;
};

/// Part of a snapshot: the server's, to go on from, or in answer that of a client which differed.
struct StateChunk {
  static constexpr std::uint32_t max_size = 768U << 10;

  std::uint32_t frame = 0;
  std::uint32_t size = 0;
  std::uint32_t offset = 0;
  Bytes bytes;
  std::uint64_t present = 0;
  std::uint32_t next_applied = 0;
  bool after_desync = false;
};

struct Restored {
  std::string refusal;  ///< Empty, `damaged`, `config` or `state`.
  std::string detail;
};

struct Leave {};

struct KeepAlive {};

struct Pause {
  bool over = false;
  std::optional<std::uint32_t> resumes_in_ms;
};

struct JournalLost {
  std::uint64_t proof = 0;
};

/// In the order of the schema's union.
using Message = std::variant<Hello, Rejection, Welcome, MatchSetup, ContentRequest, ContentChunk,
                             Loaded, Inputs, Frames, Leave, MatchEnd, InputRefused, InputReceipt,
                             StateChunk, Restored, KeepAlive, Roster, Pause, Redirect, JournalLost>;

/// The name of its table in the schema.
std::string_view message_name(const Message& message);

/// A size-prefixed FlatBuffer.
Bytes encode_message(const Message& message);
/// Takes exactly one message, at any alignment, and verifies it before it reads a field.
Result<Message> decode_message(ByteView bytes);

/// Splits a stream into messages, however its bytes arrive.
class MessageReader {
 public:
  /// A longer message is an error.
  explicit MessageReader(std::uint32_t limit = max_message_bytes) : limit_(limit) {}

  void feed(ByteView bytes);
  /// The next whole message, if there is one. After an error the stream is beyond repair, unless
  /// its field is `Message.body`: that message was of an unknown kind, and has been passed over.
  Result<std::optional<Message>> next();

 private:
  std::uint32_t limit_;
  Bytes buffer_;
  std::size_t start_ = 0;
};

}  // namespace pitwall

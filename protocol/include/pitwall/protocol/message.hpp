#pragma once

#include <optional>
#include <variant>

#include "pitwall/protocol/content.hpp"

// What a client and the server say to each other. schemas/message.fbs describes each field, and
// docs/protocol.md gives the order.
namespace pitwall {

inline constexpr std::uint32_t protocol_version = 1;
/// With its size prefix.
inline constexpr std::uint32_t max_message_bytes = 64U << 10;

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
};

struct Rejection {
  std::string reason;
  std::string detail;
  std::vector<ConstantMismatch> mismatches;  ///< `ours` is the server's value.
};

enum class Pace : std::uint8_t { real, fast };

struct Welcome {
  std::string match_id;
  std::uint8_t seat = 0;
  Pace pace = Pace::real;
  std::string ticket;
  std::uint32_t next_sequence = 0;
};

struct ContentRequest {
  ContentRef content;
  std::uint32_t offset = 0;
};

struct ContentChunk {
  ContentRef content;
  std::uint32_t offset = 0;
  Bytes bytes;
};

struct Loaded {
  std::uint64_t hash = 0;
};

struct AskedInput {
  std::uint32_t sequence = 0;
  std::uint32_t frame = 0;
  Action action = Action::press;
  Skill skill = Skill::boost;
};

struct Inputs {
  std::vector<AskedInput> inputs;
  std::uint32_t before_frame = 0;
};

/// The hash of the state once `frame` has run.
struct FrameHash {
  std::uint32_t frame = 0;
  std::uint64_t hash = 0;
  bool operator==(const FrameHash&) const = default;
};

struct Frames {
  /// So that a short message cannot ask for a long simulation.
  static constexpr std::uint32_t max_count = 600;

  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::vector<AppliedInput> inputs;  ///< In order of frame.
  std::vector<FrameHash> hashes;     ///< In order of frame.
};

struct HashReport {
  FrameHash state;
};

struct Leave {};

/// In the order of the schema's union.
using Message = std::variant<Hello, Rejection, Welcome, MatchSetup, ContentRequest, ContentChunk,
                             Loaded, Inputs, Frames, HashReport, Leave, MatchEnd>;

/// The name of its table in the schema.
std::string_view message_name(const Message& message);

/// A size-prefixed FlatBuffer.
Bytes encode_message(const Message& message);
/// Takes exactly one message, at any alignment, and verifies it before it reads a field.
Result<Message> decode_message(ByteView bytes);

/// Splits a stream into messages, however its bytes arrive.
class MessageReader {
 public:
  void feed(ByteView bytes);
  /// The next whole message, if there is one. A stream that has given an error is beyond repair.
  Result<std::optional<Message>> next();

 private:
  Bytes buffer_;
  std::size_t start_ = 0;
};

}  // namespace pitwall

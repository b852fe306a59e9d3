#pragma once

#include <optional>

#include "pitwall/protocol/match.hpp"
#include "pitwall/protocol/public_key.hpp"

namespace pitwall {

/// When a player's input reached the server.
struct InputArrival {
  std::uint32_t frame = 0;     ///< The frame that was open.
  std::uint16_t after_ms = 0;  ///< How long it had been open.
  bool operator==(const InputArrival&) const = default;
};

/// One input and what became of it.
struct RecordedInput {
  std::uint32_t frame = 0;  ///< The frame that ran with it.
  std::uint32_t asked_frame = 0;
  Input input;
  Effect effect = Effect::acted;
  std::optional<InputArrival> arrival;  ///< Empty if the server made it, for a bot or a quit.
  bool operator==(const RecordedInput&) const = default;
};

/// The server's word on one input. Through `hash` it also binds the whole race up to that frame.
struct Receipt {
  std::string match_id;
  std::array<std::uint8_t, 16> setup{};  ///< A digest of the `MatchSetup`, with its rules.
  RecordedInput input;
  std::uint64_t hash = 0;  ///< Of the state once the input's frame has run.
  bool operator==(const Receipt&) const = default;
};

struct SignedReceipt {
  Receipt receipt;
  PublicKey signer{};
};

/// Refuses the file unless each receipt is whole and was signed by the key that it names.
Result<std::vector<SignedReceipt>> read_receipts(ByteView file);

}  // namespace pitwall

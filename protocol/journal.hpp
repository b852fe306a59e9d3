#pragma once

#include "pitwall/protocol/receipt.hpp"
#include "pitwall/protocol/replay.hpp"

// The input journal: what a live match's players may have been told. With the setup and the content
// at the head of its replay, it is enough to compute the match again. docs/architecture.md gives
// the bytes.
namespace pitwall {

/// An input that a closed frame runs with.
struct ClosedInput : AppliedInput {
  std::optional<InputArrival> arrival;  ///< Empty if the server made it, for a bot or a quit.
  bool operator==(const ClosedInput&) const = default;
};

/// All that has happened since the entry before.
struct JournalEntry {
  std::uint32_t end = 0;  ///< The frames before this one have closed.
  /// Those from `end` until this one may have been sent without inputs, unless a later entry gives
  /// them some. So a frame without inputs waits for no write.
  std::uint32_t horizon = 0;
  std::vector<ClosedInput> inputs;
  std::vector<SeatNote> notes;
  bool operator==(const JournalEntry&) const = default;
};

void append_journal_entry(Bytes& file, const JournalEntry& entry);
/// The entries up to the first that is cut off or damaged.
std::vector<JournalEntry> read_journal(ByteView file);

}  // namespace pitwall

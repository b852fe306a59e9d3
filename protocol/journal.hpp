#pragma once

#include "pitwall/protocol/receipt.hpp"
#include "pitwall/protocol/replay.hpp"
#include "protocol/message.hpp"

// The journal: all that a live match's players may have been told, so that another process can go
// on from it. schemas/journal.fbs describes each field, and docs/resume.md gives the framing.
namespace pitwall {

/// How far an entry vouches for frames without inputs that have yet to close.
inline constexpr std::uint32_t journal_horizon_frames = frames_per_second / 2;

/// An input that a closed frame runs with.
struct ClosedInput : AppliedInput {
  std::optional<InputArrival> arrival;  ///< Empty if the server made it, for a bot or a quit.
  bool operator==(const ClosedInput&) const = default;
};

/// An input as it came. It has spent its sequence number.
struct TakenInput {
  std::uint8_t seat = 0;
  AskedInput asked;
  InputArrival arrival;
  std::optional<RefusalReason> refusal;
  bool operator==(const TakenInput&) const = default;
};

/// All that has happened since the entry before.
struct JournalEntry {
  std::uint32_t end = 0;  ///< The frames before this one have closed.
  /// Those from `end` until this one may have been sent without inputs, unless a later entry gives
  /// them some. So a frame without inputs waits for no write.
  std::uint32_t horizon = 0;
  std::vector<ClosedInput> inputs;
  std::vector<SeatNote> notes;
  std::vector<TakenInput> taken;
  std::vector<SeatChange> seat_changes;
  std::int64_t unix_ms = 0;
  bool operator==(const JournalEntry&) const = default;
};

struct JournalSeat {
  std::string car_name;
  bool car_is_fixed = false;
  std::optional<ContentRef> own_car;
  std::string own_car_name;
  std::uint8_t bot_strength = 0;
  bool came = false;
  bool expected = false;
  bool left = false;
  std::int64_t ticket_serial = 0;
  bool operator==(const JournalSeat&) const = default;
};

struct JournalLobby {
  MatchSetup setup;
  std::vector<JournalSeat> seats;
  std::string track_name;
  Pace pace = Pace::real;
  bool open = false;
  std::uint8_t when_not_full = 0;
  std::uint32_t load_ms = 0;
  std::uint32_t spectator_delay_ms = 0;
  std::uint32_t max_spectators = 0;
  double work_per_frame = 0;
  bool closed = false;
  std::int64_t deadline_unix_ms = 0;
  bool takes_walk_ins = false;
  bool operator==(const JournalLobby&) const = default;
};

struct JournalWorld {
  std::vector<OfferedConstant> constants;
  std::vector<std::uint64_t> config;
  std::uint64_t first_hash = 0;
};

struct JournalHost {
  std::string boot_id;
  Bytes locked_key;
  std::uint32_t moves = 0;
  std::string address;
};

struct JournalStop {
  ReplayPause::Cause cause = ReplayPause::Cause::suspend;
  std::int64_t unix_ms = 0;
  std::string target;
  std::string admin_url;
  Redirect redirect;
};

using JournalRecord = std::variant<JournalEntry, JournalLobby, Content, JournalWorld, JournalHost,
                                   JournalStop, ReplayPause>;

void append_journal_record(Bytes& file, const JournalRecord& record);

struct JournalFileContents {
  std::vector<JournalRecord> records;
  std::size_t sound_size = 0;  ///< A last record that a crash cut off lies past this.
};
/// Refuses a file in which any record is damaged.
Result<JournalFileContents> read_journal(ByteView file);

/// A live match's files. Each may be empty.
struct MatchFiles {
  Bytes lobby;
  Bytes inputs;
  Bytes replay;
};

struct MovedMatch {
  std::string id;
  std::uint32_t move = 0;
  std::string source;
  std::string target;
  std::string ticket_key;
  MatchFiles files;
};

Bytes encode_moved_match(const MovedMatch& match);
Result<MovedMatch> decode_moved_match(ByteView bytes);

}  // namespace pitwall

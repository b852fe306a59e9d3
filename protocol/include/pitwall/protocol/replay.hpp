#pragma once

#include "pitwall/protocol/receipt.hpp"

// What a replay holds, beside its content, inputs and end.
namespace pitwall {

struct ReplayHeader {
  MatchSetup setup;
  std::vector<OfferedConstant> constants;
  std::uint64_t started_unix_ms = 0;  ///< By the server's clock; 0 for a race run offline.
};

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

struct Keyframe {
  std::uint32_t frame = 0;  ///< How many have run.
  Bytes state;              ///< A `Snapshot`'s.
};

/// The match stood still while it passed from one process to another. The race's clock counts
/// frames, so it is in nobody's time.
struct ReplayPause {
  enum class Cause : std::uint8_t { crash, suspend, move };

  std::uint32_t frame = 0;  ///< The frame that was open.
  Cause cause = Cause::crash;
  std::uint64_t began_unix_ms = 0;
  std::uint32_t duration_ms = 0;  ///< With the countdown.
  bool operator==(const ReplayPause&) const = default;
};
inline constexpr std::array<std::string_view, 3> pause_cause_names{"crash", "suspend", "move"};

/// The server died, and wrote the end that follows when it started again.
struct ReplayRecovery {
  std::uint64_t unix_ms = 0;
};

}  // namespace pitwall

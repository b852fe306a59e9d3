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

/// The server died, and wrote the end that follows when it started again.
struct ReplayRecovery {
  std::uint64_t unix_ms = 0;
};

}  // namespace pitwall

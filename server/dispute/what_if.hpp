#pragma once

#include "pitwall/client/replay_player.hpp"

// A race that did not happen: one seat's inputs changed, and all others as they were recorded.
namespace pitwall {

struct InputEdit {
  enum class Kind { add, remove, move, on_time };

  std::string text;  ///< As it was typed.
  Kind kind = Kind::add;
  Action action = Action::press;
  Skill skill = Skill::boost;
  std::uint32_t frame = 0;
  std::uint32_t new_frame = 0;  ///< Of a move.
};

/// `add:boost@200`, `remove:boost@200`, `move:boost@200:195` or `on-time`. `release-` before a
/// skill names its release. An error's field is `text`.
Result<InputEdit> parse_input_edit(const std::string& text);

struct WhatIf {
  std::vector<std::string> changes;  ///< In words, with what each new input would have done.
  std::uint32_t frames = 0;
  std::vector<Standing> standings;
  std::vector<SeatResult> seats;
};

/// If the replay stops before its race is over, so does this race. An error names its edit.
Result<WhatIf> simulate_what_if(const Replay& replay, bool race_was_over, std::uint8_t seat,
                                std::span<const InputEdit> edits);

}  // namespace pitwall

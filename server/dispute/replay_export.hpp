#pragma once

#include "server/base/console.hpp"
#include "server/dispute/story.hpp"

namespace pitwall {

struct Selection {
  FrameRange range;
  std::optional<std::uint8_t> seat;

  [[nodiscard]] bool has(std::uint32_t frame, std::uint8_t whose) const {
    return range.has(frame) && seat.value_or(whose) == whose;
  }
};

JsonObject replay_json(const Replay& replay, const Selection& selection, std::size_t file_bytes);

/// As CSV. It simulates from the first frame, so that no keyframe is trusted.
void print_telemetry(Console& console, ReplayPlayer& player, const Selection& selection,
                     std::uint32_t every);

}  // namespace pitwall

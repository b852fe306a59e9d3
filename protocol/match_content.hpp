#pragma once

#include "pitwall/protocol/match.hpp"

namespace pitwall {

inline constexpr std::uint32_t max_content_bytes = 48U << 20;
inline constexpr std::size_t max_seats = 64;

/// The track, then each different car in the order of its first seat, then the rules.
std::vector<ContentRef> content_of(const MatchSetup& setup);

/// Unbakes what `setup` names out of `content`, but for the track if that is given.
Result<RaceSetup> unbake_setup(const MatchSetup& setup, std::span<const Content> content,
                               const TrackSpec* known_track = nullptr);

}  // namespace pitwall

#pragma once

#include "pitwall/protocol/match.hpp"
#include "server/hosting/match_order.hpp"

namespace pitwall {

/// A race that bots have run offline. Light clients that make the same presses on the same frames
/// give a server that very race, at no cost of simulation to themselves.
struct Rehearsal {
  std::uint64_t seed = 0;
  std::vector<std::vector<AppliedInput>> inputs;  ///< By seat, in order of frame.
  std::uint64_t final_hash = 0;
};

/// Races the order with a bot in every seat. Its track is a built-in one, or is in `content`.
Result<Rehearsal> rehearse(const MatchOrder& order, const std::filesystem::path& content);

}  // namespace pitwall

#pragma once

#include <filesystem>

#include "server/match/match_event.hpp"

namespace pitwall {

/// Writes `folder/MATCH.seat-N.frame-F.client.snapshot` and its `.server.snapshot`, and gives the
/// name that they share. It removes the oldest pairs past `most_pairs`. It waits for the disk.
Result<std::filesystem::path> keep_parted_states(const std::filesystem::path& folder,
                                                 const std::string& match_id,
                                                 const PartedStates& states,
                                                 std::size_t most_pairs);

}  // namespace pitwall

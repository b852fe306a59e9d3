#pragma once

#include "server/evidence/replay_folder.hpp"
#include "server/evidence/replay_store.hpp"

namespace pitwall {

/// Empty unless the file is whole.
std::optional<StoredMatch> read_sealed_match(const std::filesystem::path& file);

struct Recovery {
  StoredMatch match;
  bool sealed_now = false;
  std::string fault;      ///< Why its replay is left as it was found, without an end.
  bool may_pass = false;  ///< Another start may succeed, with a mended disk or another build.
};

/// Gives the replay of a match that its server left behind an end, if it has none.
Recovery recover_match(const ReplayFolder& folder, const std::string& id, const SigningKey& key,
                       Disk& disk);

}  // namespace pitwall

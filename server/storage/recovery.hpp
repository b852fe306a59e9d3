#pragma once

#include "server/storage/keyring.hpp"
#include "server/storage/replay_folder.hpp"
#include "server/storage/replay_store.hpp"

namespace pitwall {

/// Empty unless the file is whole, is of that match, and only trusted keys signed it.
std::optional<StoredMatch> read_sealed_match(const ReplayFolder& folder, const std::string& id,
                                             const Keyring& keyring);

struct Recovery {
  StoredMatch match;
  bool sealed_now = false;
  std::string fault;          ///< Why its replay is left as it was found, without an end.
  bool may_pass = false;      ///< Another start may succeed, with a mended disk or another build.
  bool is_untrusted = false;  ///< It may be a stranger's match, so nothing of it is reported.
};

/// Gives the replay of a match that its server left behind an end, if it has none.
Recovery recover_match(const ReplayFolder& folder, const std::string& id, const std::string& reason,
                       const Keyring& keyring, Disk& disk);

}  // namespace pitwall

#pragma once

#include "server/base/address.hpp"
#include "server/storage/replay_folder.hpp"

namespace pitwall {

/// Which servers have run in a replay folder beside this one. That tells another server from this
/// one at an address that it used to have. Every call waits for the disk.
class Neighbours {
 public:
  /// The server at `own` counts as running for as long as this lasts. Port 0 names no server.
  Neighbours(const ReplayFolder& folder, const Address& own);

  [[nodiscard]] bool contains(const std::string& address) const;

 private:
  [[nodiscard]] std::filesystem::path pair_with(const std::string& name) const;

  std::filesystem::path root_;
  std::string own_name_;
  Descriptor running_;
};

}  // namespace pitwall

#pragma once

#include "server/storage/replay_folder.hpp"

namespace pitwall {

/// The order of each match that `/lobby` has started, as a file in `.lobby/`. Every call waits for
/// the disk.
class LobbyOrders {
 public:
  struct Order {
    std::string match_id;
    std::string first_id;  ///< Of the match that it is a rematch of, or else its own.
    std::string start_key;
    std::string json;
  };

  explicit LobbyOrders(const ReplayFolder& folder) : root_(folder.root() / ".lobby") {}

  /// If the disk fails, the next process does not know the match as the lobby's.
  void keep(const Order& order) const;
  void forget(const std::string& match_id) const;
  /// From the oldest.
  [[nodiscard]] std::vector<Order> load() const;

 private:
  std::filesystem::path root_;
};

}  // namespace pitwall

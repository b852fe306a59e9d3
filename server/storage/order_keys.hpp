#pragma once

#include <functional>

#include "server/storage/replay_folder.hpp"

namespace pitwall {

/// The first answer to each `Idempotency-Key`, as a file in `.orders/`. An answer has tickets, so
/// it is encrypted. Every call waits for the disk.
class OrderKeys {
 public:
  struct Order {
    Digest key{};
    Digest body{};
    std::string match_id;
    std::string answer;
  };

  OrderKeys(ReplayFolder folder, const Digest& secret)
      : folder_(std::move(folder)), secret_(secret) {}

  /// It outlives the process. If the disk fails, the key is only remembered until then.
  void keep(const Order& order) const;
  void forget(const Digest& key) const;
  /// From the oldest. It forgets each whose match `is_known` to nobody.
  [[nodiscard]] std::vector<Order> load(
      const std::function<bool(const std::string&)>& is_known) const;

 private:
  ReplayFolder folder_;
  Digest secret_;
};

}  // namespace pitwall

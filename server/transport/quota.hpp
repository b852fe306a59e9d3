#pragma once

#include <cstddef>
#include <limits>
#include <memory>
#include <string>

namespace pitwall {

/// Limits how much of something is held at once, in all and by each client. Thread-safe.
class Quota {
 public:
  /// Its amount counts until the last copy is gone, which may be after the quota.
  using Permit = std::shared_ptr<void>;

  static constexpr std::size_t unlimited = std::numeric_limits<std::size_t>::max();
  /// Where anyone may ask, it takes this many clients at their own limit to shut others out.
  static constexpr std::size_t shares = 4;

  explicit Quota(std::size_t in_all, std::size_t per_client = unlimited);
  static Quota per_client(std::size_t each) { return Quota(shares * each, each); }

  /// Null if it does not fit. `client` is a `client_network`.
  [[nodiscard]] Permit take(std::size_t amount = 1, const std::string& client = {});

 private:
  struct Held;
  std::size_t in_all_;
  std::size_t per_client_;
  std::shared_ptr<Held> held_;
};

}  // namespace pitwall

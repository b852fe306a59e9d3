#pragma once

#include <optional>

#include "server/transport/quota.hpp"

namespace pitwall {

/// Limits open connections, in all and for each `client_network`. Loopback counts only in all.
/// Thread-safe.
class ConnectionLimiter {
 public:
  /// How many past a limit may be sent a refusal at once. More are just closed.
  static constexpr std::size_t refusals_per_address = 8;
  static constexpr std::size_t refusals_in_all = 256;

  struct Place {
    Quota::Permit held;  ///< The connection counts while this lives.
    std::optional<std::string> refusal;
  };

  /// A limit of 0 is none.
  struct Limits {
    std::size_t per_address = 0;
    std::size_t in_all = 0;
  };

  explicit ConnectionLimiter(Limits limits);

  /// `host` is an IP address.
  std::optional<Place> enter(const std::string& host);

 private:
  const Limits limits_;
  Quota by_address_;
  Quota in_all_;
  Quota refusals_{refusals_in_all, refusals_per_address};
};

}  // namespace pitwall

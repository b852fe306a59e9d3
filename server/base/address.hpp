#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pitwall/sim/result.hpp"

namespace pitwall {

struct Address {
  std::string host;  ///< Empty for all addresses.
  std::uint16_t port = 0;

  /// Reads `host:port`, `[v6 host]:port` or `:port`.
  static Result<Address> parse(std::string_view text);
  [[nodiscard]] std::string text() const;
  bool operator==(const Address&) const = default;
};

/// Whether `host` is an IP address that the internet does not route. A name is not.
bool is_private_ip(const std::string& host);

}  // namespace pitwall

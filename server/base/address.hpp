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

bool is_ip_address(const std::string& host);
/// Whether a host's name or address can only mean the machine that uses it.
bool is_loopback_host(std::string_view host);
/// Whether `host` is an IP address that the internet does not route. A name is not.
bool is_private_ip(const std::string& host);
/// What counts as one client in a limit: an IPv4 address, also as an IPv6 socket spells it, or an
/// IPv6 network of 64 bits, since one host may have all of that.
std::string client_network(const std::string& host);

}  // namespace pitwall

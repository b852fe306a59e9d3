#include "server/base/address.hpp"

#include <fmt/core.h>

#include "server/base/numbers.hpp"

namespace pitwall {

Result<Address> Address::parse(std::string_view text) {
  const auto refuse = [&](std::string_view why) {
    return Error{"", fmt::format("\"{}\" is not host:port{}", text, why)};
  };
  const std::size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return refuse(", as in 127.0.0.1:7777");
  if (text.find('/') != std::string_view::npos) return refuse(": leave out any scheme and path");
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) {
    host = host.substr(1, host.size() - 2);
  } else if (host.find_first_of(":[]") != std::string_view::npos) {
    return refuse(": put an IPv6 host in brackets, as in [::1]:7777");
  }
  const std::optional<std::uint16_t> port = parse_number<std::uint16_t>(text.substr(colon + 1));
  if (!port) return refuse(": the port must be from 0 to 65535");
  return Address{std::string(host), *port};
}

std::string Address::text() const {
  const bool v6 = host.find(':') != std::string::npos;
  return (v6 ? "[" + host + "]" : host) + ":" + std::to_string(port);
}

}  // namespace pitwall

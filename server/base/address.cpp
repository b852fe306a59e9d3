#include "server/base/address.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v4.hpp>

#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"

namespace pitwall {
namespace {

namespace asio_ip = boost::asio::ip;

/// An IPv4-mapped address is given as IPv4.
std::optional<asio_ip::address> parse_ip(const std::string& host) {
  boost::system::error_code error;
  asio_ip::address address = asio_ip::make_address(host, error);
  if (error) return std::nullopt;
  if (address.is_v4() || !address.to_v6().is_v4_mapped()) return address;
  return asio_ip::make_address_v4(asio_ip::v4_mapped, address.to_v6());
}

}  // namespace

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

bool is_ip_address(const std::string& host) { return parse_ip(host).has_value(); }

bool is_loopback_host(std::string_view host) {
  const std::string name = lower_case(host);
  if (const auto address = parse_ip(name)) return address->is_loopback();
  return name == "localhost" || name.ends_with(".localhost");
}

bool is_private_ip(const std::string& host) {
  const auto address = parse_ip(host);
  if (!address) return false;
  if (address->is_loopback()) return true;
  if (address->is_v6()) {
    const bool is_unique_local = (address->to_v6().to_bytes()[0] & 0xfe) == 0xfc;
    return is_unique_local || address->to_v6().is_link_local();
  }
  constexpr std::array networks{"10.0.0.0/8", "100.64.0.0/10", "169.254.0.0/16", "172.16.0.0/12",
                                "192.168.0.0/16"};
  return std::ranges::any_of(networks, [&](const char* network) {
    return asio_ip::network_v4(address->to_v4(), 32)
        .is_subnet_of(asio_ip::make_network_v4(network));
  });
}

std::string client_network(const std::string& host) {
  const auto address = parse_ip(host);
  if (!address) return host;
  if (address->is_v4()) return address->to_string();
  asio_ip::address_v6::bytes_type bytes = address->to_v6().to_bytes();
  std::fill(bytes.begin() + 8, bytes.end(), 0);
  return asio_ip::address_v6(bytes).to_string();
}

}  // namespace pitwall

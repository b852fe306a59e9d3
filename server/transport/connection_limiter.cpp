#include "server/transport/connection_limiter.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "server/base/url.hpp"

namespace pitwall {
namespace {

std::string network_of(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET6, host.substr(0, host.find('%')).c_str(), &address) != 1) return host;
  return "/" + std::string(address.s6_addr, address.s6_addr + 8);
}

}  // namespace

std::optional<ConnectionLimiter::Place> ConnectionLimiter::enter(const std::string& host) {
  const std::string network = is_loopback_host(host) ? "" : network_of(host);
  const std::lock_guard lock(mutex_);
  const Count own = counts_.contains(network) ? counts_.at(network) : Count();
  const bool crowded =
      !network.empty() && limits_.per_address > 0 && own.admitted >= limits_.per_address;
  const bool full = limits_.in_all > 0 && all_.admitted >= limits_.in_all;
  const bool refused = crowded || full;
  if (refused && (own.refused >= refusals_per_address || all_.refused >= refusals_in_all))
    return std::nullopt;
  for (Count* count : {&counts_[network], &all_}) ++(refused ? count->refused : count->admitted);
  Place place{{nullptr, [self = shared_from_this(), network, refused](void*) {
                 self->leave(network, refused);
               }}};
  if (crowded) {
    place.refusal =
        fmt::format("this address has its limit of {} connections (max_connections_per_address)",
                    limits_.per_address);
  } else if (full) {
    place.refusal =
        fmt::format("the server has its limit of {} connections (max_connections)", limits_.in_all);
  }
  return place;
}

void ConnectionLimiter::leave(const std::string& network, bool refused) {
  const std::lock_guard lock(mutex_);
  Count& own = counts_[network];
  for (Count* count : {&own, &all_}) --(refused ? count->refused : count->admitted);
  if (own.admitted + own.refused == 0) counts_.erase(network);
}

}  // namespace pitwall

#include "server/net/crowd.hpp"

#include <arpa/inet.h>

#include "server/ops/url.hpp"

namespace pitwall {
namespace {

std::string network_of(const std::string& host) {
  in6_addr address{};
  if (inet_pton(AF_INET6, host.substr(0, host.find('%')).c_str(), &address) != 1) return host;
  return "/" + std::string(address.s6_addr, address.s6_addr + 8);
}

}  // namespace

std::optional<Crowd::Place> Crowd::enter(const std::string& host) {
  if (limit_ == 0 || is_loopback_host(host)) return Place();
  const std::string network = network_of(host);
  const std::lock_guard lock(mutex_);
  Count& count = counts_[network];
  const bool refused = count.admitted >= limit_;
  if (refused && count.refused >= refusals_at_once) return std::nullopt;
  ++(refused ? count.refused : count.admitted);
  Place place{{nullptr, [self = shared_from_this(), network, refused](void*) {
                 self->leave(network, refused);
               }}};
  if (refused) {
    place.refusal = "this address has its limit of " + std::to_string(limit_) +
                    " connections (max_connections_per_address)";
  }
  return place;
}

void Crowd::leave(const std::string& network, bool refused) {
  const std::lock_guard lock(mutex_);
  Count& count = counts_[network];
  --(refused ? count.refused : count.admitted);
  if (count.admitted + count.refused == 0) counts_.erase(network);
}

}  // namespace pitwall

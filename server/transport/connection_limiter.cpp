#include "server/transport/connection_limiter.hpp"

#include <fmt/core.h>

#include "server/base/address.hpp"

namespace pitwall {

ConnectionLimiter::ConnectionLimiter(Limits limits)
    : limits_(limits),
      by_address_(Quota::unlimited, limits.per_address > 0 ? limits.per_address : Quota::unlimited),
      in_all_(limits.in_all > 0 ? limits.in_all : Quota::unlimited) {}

std::optional<ConnectionLimiter::Place> ConnectionLimiter::enter(const std::string& host) {
  const std::string network = client_network(host);
  const Quota::Permit own = by_address_.take(is_loopback_host(host) ? 0 : 1, network);
  if (const Quota::Permit any = own ? in_all_.take() : nullptr) {
    return Place{std::make_shared<std::pair<Quota::Permit, Quota::Permit>>(own, any)};
  }
  Place place{refusals_.take(1, network)};
  if (!place.held) return std::nullopt;
  place.refusal =
      own ? fmt::format("the server has its limit of {} connections (max_connections)",
                        limits_.in_all)
          : fmt::format(
                "this address has its limit of {} connections (max_connections_per_address)",
                limits_.per_address);
  return place;
}

}  // namespace pitwall

#pragma once

#include "server/api/match_routes.hpp"
#include "server/hosting/match_mover.hpp"

namespace pitwall {

/// The routes by which a match leaves a server, and those by which it arrives. Use it on the admin
/// loop.
class MoveRoutes {
 public:
  /// Matches that arrive are restored on `arrivals`.
  MoveRoutes(const Config& config, const MatchRegistry& registry, MatchMover& mover,
             Resumer& resumer, const PublicAddress& address, Loop& arrivals)
      : config_(config),
        registry_(registry),
        mover_(mover),
        resumer_(resumer),
        address_(address),
        arrivals_(arrivals) {}

  void move_match(ApiCall&& call);
  /// Before the body of one of the next two is read.
  HttpSite::Screened admit(const HttpRequest& request);
  void consider_match(ApiCall&& call);
  void receive_match(ApiCall&& call);

 private:
  void with_moved_match(ApiCall&& call, std::function<HttpResponse(MovedMatch)> answer);

  const Config& config_;
  const MatchRegistry& registry_;
  MatchMover& mover_;
  Resumer& resumer_;
  const PublicAddress& address_;
  Loop& arrivals_;
  Quota uploads_{max_arriving_bytes};
};

}  // namespace pitwall

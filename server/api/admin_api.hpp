#pragma once

#include "server/api/move_routes.hpp"
#include "server/api/verify_handler.hpp"
#include "server/transport/host_check.hpp"

namespace pitwall {

/// The routes of the admin port. Slow ones leave the port's thread, so that a probe never waits.
class AdminApi {
 public:
  struct Route {
    std::string_view method;
    std::string_view path;  ///< As in the OpenAPI file.
    void (*handle)(AdminApi&, ApiCall&&);
  };
  struct Dependencies {
    const Config& config;
    Metrics& metrics;
    const MatchRegistry& registry;
    const TickWatch& watch;
    MatchRoutes& matches;
    MoveRoutes& moves;
    VerifyHandler& verifier;
    PublicKey key;
    bool on_loopback;
    AllowList allowed;
    Task drain;
    Task suspend;
  };

  explicit AdminApi(Dependencies uses) : uses_(std::move(uses)) {}

  static std::span<const Route> routes();
  [[nodiscard]] HttpSite site();

 private:
  HttpSite::Screened screen(const HttpRequest& request);
  [[nodiscard]] std::optional<HttpResponse> check_access(const HttpRequest& request) const;
  void route(HttpRequest request, Respond respond);

  template <auto Handler>
  static void to_self(AdminApi& api, ApiCall&& call) {
    (api.*Handler)(std::move(call));
  }
  template <auto Handler>
  static void to_matches(AdminApi& api, ApiCall&& call) {
    (api.uses_.matches.*Handler)(std::move(call));
  }
  template <auto Handler>
  static void to_moves(AdminApi& api, ApiCall&& call) {
    (api.uses_.moves.*Handler)(std::move(call));
  }

  void health(ApiCall&& call);
  void readiness(ApiCall&& call);
  void metrics(ApiCall&& call);
  void show_key(ApiCall&& call);
  void verify(ApiCall&& call);
  void drain(ApiCall&& call);
  void suspend(ApiCall&& call);

  const Dependencies uses_;
};

}  // namespace pitwall

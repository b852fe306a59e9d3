#pragma once

#include "server/api/lobby_content.hpp"
#include "server/api/match_routes.hpp"
#include "server/api/rate_limiter.hpp"
#include "server/storage/lobby_orders.hpp"
#include "server/transport/host_check.hpp"

namespace pitwall {

/// The web port's routes below `/lobby`, which need no token and so exist only for an open lobby.
/// They know no match but those that they started, in this process or an earlier one.
class LobbyRoutes {
 public:
  static constexpr std::size_t max_live_matches = 16;  ///< For each client.
  static constexpr std::size_t remembered_matches = 256;
  static constexpr std::size_t max_order_bytes = 1 << 10;

  struct Route {
    std::string_view method;
    std::string_view path;
    void (LobbyRoutes::*handle)(ApiCall&&);
  };
  struct Dependencies {
    const Config& config;
    MatchRegistry& registry;
    MatchRoutes& matches;
    TrackCache& tracks;
    PublicKey key;
    AllowList allowed;
    Loop& admin;    ///< Runs the handlers.
    Loop& content;  ///< Loads and bakes. No order of the admin port waits for it.
    Loop& disk;
  };

  explicit LobbyRoutes(Dependencies uses) : uses_(std::move(uses)) {}

  /// Reads which matches earlier processes started. Call it before the port is served.
  void recall();
  [[nodiscard]] HttpSite site();

 private:
  /// A match and its rematches.
  struct Series {
    std::string order;
    std::optional<MatchPlan> plan;  ///< Empty until this process has needed it.
    std::string first;
    std::string latest;
    std::string start_key;  ///< Of the latest. Only the request that made it is told.
  };
  struct Started {
    std::shared_ptr<Series> series;
    std::string client;  ///< Who asked for it. Empty if an earlier process started it.
  };

  static std::span<const Route> routes();
  HttpSite::Screened screen(const HttpRequest& request);
  void take(HttpRequest request, Respond respond);
  void route(HttpRequest request, Respond respond);

  void list(ApiCall&& call);
  template <ContentKind Kind>
  void send_baked(ApiCall&& call);
  void check_car(ApiCall&& call);
  void create(ApiCall&& call);
  void show(ApiCall&& call);
  void start(ApiCall&& call);
  void again(ApiCall&& call);
  void send_replay(ApiCall&& call);

  /// Runs `job` on the content loop.
  void load(Respond respond, std::function<void(const Respond&)> job) const;
  /// Gives the series' match that waits for players, and opens one if there is none.
  void offer_match(const Started& wanted, Respond respond);
  [[nodiscard]] bool has_waiting_match(const Series& series) const;
  [[nodiscard]] bool has_room_for(const std::string& client) const;
  HttpResponse open_match(const Started& wanted);
  void remember(const std::string& id, const Started& match);
  [[nodiscard]] HttpResponse describe(unsigned status, const std::string& id) const;

  const Dependencies uses_;
  const LobbyOrders kept_{ReplayFolder(uses_.config.replays)};
  // These four belong to the port's loop,
  RateLimiter request_rate_{50, 100};
  RateLimiter check_rate_{10, 20};
  Quota requests_ = Quota::per_client(32);
  Quota checks_ = Quota::per_client(4);
  // this one to the content loop, and the rest to the admin loop.
  LobbyContent content_{uses_.config, uses_.tracks};
  RateLimiter match_rate_{1, 10};
  std::map<std::string, Started> started_;  ///< By id, and so by age.
};

}  // namespace pitwall

#pragma once

#include "server/api/lobby_content.hpp"
#include "server/api/match_routes.hpp"
#include "server/api/rate_limiter.hpp"
#include "server/hosting/upload_budget.hpp"
#include "server/storage/lobby_orders.hpp"
#include "server/transport/host_check.hpp"

namespace pitwall {

/// The web port's routes below `/lobby`, which need no token and so exist only for an open lobby.
/// They know no match but those that they started, in this process or an earlier one.
class LobbyRoutes {
 public:
  static constexpr std::size_t max_live_matches = 32;
  static constexpr std::size_t remembered_matches = 256;
  static constexpr std::size_t max_waiting_jobs = 32;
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
    Loop& admin;   ///< Runs the handlers.
    Loop& orders;  ///< Loads and bakes.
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
  };

  static std::span<const Route> routes();
  HttpSite::Screened screen(const HttpRequest& request);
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

  /// Runs `job` on the orders loop, unless too many wait for it.
  void load(Respond respond, std::function<void(const Respond&)> job);
  [[nodiscard]] std::optional<HttpResponse> refuse_match();
  /// Gives the series' match that waits for players, and opens one if there is none.
  void offer_match(const std::shared_ptr<Series>& series, Respond respond);
  [[nodiscard]] bool has_waiting_match(const Series& series) const;
  HttpResponse open_match(const std::shared_ptr<Series>& series);
  void remember(const std::string& id, const std::shared_ptr<Series>& series);
  [[nodiscard]] HttpResponse describe(unsigned status, const std::string& id) const;

  const Dependencies uses_;
  const LobbyOrders kept_{ReplayFolder(uses_.config.replays)};
  // These three belong to the port's loop.
  RateLimiter requests_{50, 100};
  RateLimiter bakes_{10, 20};
  UploadBudget uploads_{16};
  // This one to the orders loop, and the rest to the admin loop.
  LobbyContent content_{uses_.config, uses_.tracks};
  std::atomic<std::size_t> waiting_jobs_ = 0;
  RateLimiter new_matches_{1, 10};
  std::map<std::string, std::shared_ptr<Series>> started_;  ///< By id, and so by age.
};

}  // namespace pitwall

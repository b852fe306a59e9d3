#include "server/app/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "server/base/process.hpp"
#include "server/hosting/match_order.hpp"

namespace pitwall {
namespace {

/// After the last match, for players to read their results.
constexpr Duration farewell_time = std::chrono::seconds(2);
constexpr Duration housekeeping_period = std::chrono::milliseconds(100);
/// A century, which the clock can still count in nanoseconds.
constexpr double longest_grace_s = 3e9;
constexpr unsigned rounds_per_second = 10;
constexpr const char* shutdown_reason = "the server shut down";

void wait_while(const std::function<bool()>& condition, Instant limit) {
  while (condition() && clock_now() < limit) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

Server::Server(Config config) : services_(std::move(config)) {}

Result<std::unique_ptr<Server>> Server::start(Config config) {
  raise_descriptor_limit();
  std::unique_ptr<Server> server(new Server(std::move(config)));
  if (MaybeError error = server->prepare()) return *error;
  server->serve();
  return server;
}

MaybeError Server::prepare() {
  const Config& config = services_.config;
  std::error_code ignored;
  if (!config.content.empty() && !std::filesystem::is_directory(config.content, ignored)) {
    return config.blame("content", config.content.string() + " is not a folder");
  }
  if (MaybeError error = ports_.bind()) return error;
  if (MaybeError error = prepare_open_lobby()) return error;
  // Before the store, whose claims name the receivers.
  if (MaybeError error = outbox_.open()) return error;
  return open_store();
}

MaybeError Server::prepare_open_lobby() {
  const Config& config = services_.config;
  const bool local = ports_.listen().is_loopback() && ports_.web().is_loopback();
  if (!config.open_lobby.value_or(local)) return std::nullopt;
  Result<MatchPlan> plan = plan_match({.track = config.open_track,
                                       .seats = config.open_seats,
                                       .laps = config.open_laps,
                                       .rounds = config.open_rounds},
                                      config, services_.tracks);
  if (!plan) {
    const std::string key = "open_" + plan.error().field;
    return config.blame(config.origins.contains(key) ? key : "open_track", plan.error().message());
  }
  plan->open = true;
  plan->lobby_time = from_seconds(config.open_wait_s);
  plan->when_not_full = LobbyPolicy::fill_with_bots;
  directory_.open_lobby(*std::move(plan));
  return std::nullopt;
}

MaybeError Server::open_store() {
  StoreOptions options = store_options(services_.config);
  options.receivers = outbox_.receivers();
  auto store = ReplayStore::open(std::move(options), services_.log, services_.metrics);
  if (!store) return services_.config.blame(store.error().field, store.error().cause);
  services_.store = *std::move(store);
  return std::nullopt;
}

void Server::serve() {
  const Config& config = services_.config;
  const std::vector<StoredMatch> recovered = services_.store->recover();
  outbox_.resume();
  for (const StoredMatch& match : recovered) directory_.adopt(status_of(match));
  ports_.start(api_.site());
  services_.admin.post([this] { keep_house(0); });
  services_.log.info(fmt::format("serving players on {}, web on {}, admin on {}; replays go to {}",
                                 listen_address().text(), web_address().text(),
                                 admin_address().text(), config.replays.string()));
  if (!ports_.admin().is_loopback() && config.admin_token.empty()) {
    services_.log.warn("/v1 is shut: off loopback it needs an admin_token (PITWALL_ADMIN_TOKEN)");
  }
  if (config.agones) {
    agones_.emplace(
        config, services_.metrics, services_.log,
        Agones::Hooks{.look = [this] { return occupancy(); },
                      .placed = std::bind_front(&PublicAddress::learn, &ports_.public_address()),
                      .drain_if_empty =
                          [this] {
                            if (directory_.drain_if_empty()) begin_drain();
                          }});
  }
}

void Server::keep_house(unsigned round) {
  services_.put_paced_first(services_.config.paced_first && directory_.runs_paced_match());
  if (round % rounds_per_second == 0) {
    outbox_.publish_levels();
    if (!services_.config.tls_cert.empty() && !renewing_.exchange(true)) {
      services_.disk.post([this] {
        ports_.renew_certificate();
        renewing_ = false;
      });
    }
  }
  housekeeping_.set(clock_now() + housekeeping_period, [this, round] { keep_house(round + 1); });
}

Occupancy Server::occupancy() const {
  return {.live_matches = directory_.live_count(),
          .ended_matches = directory_.ended_count(),
          .max_matches = services_.config.max_matches,
          .healthy = !services_.watch->hang(),
          .accepting = !directory_.why_not_ready() && !services_.watch->at_limit(),
          .undelivered = outbox_.pending() > 0};
}

void Server::drain() {
  if (directory_.drain()) begin_drain();
}

void Server::begin_drain() {
  services_.metrics.set(Metrics::Level::draining, 1);
  outbox_.hurry();
  const double grace_s = services_.config.drain_grace_s;
  if (std::isinf(grace_s)) {
    services_.log.info("draining: running matches go on to their end; a second signal aborts them");
    return;
  }
  services_.log.info(fmt::format("draining: running matches have {:g} s to end", grace_s));
  services_.admin.post([this, grace_s] {
    grace_.set(clock_now() + from_seconds(std::min(grace_s, longest_grace_s)),
               [this] { directory_.abort_all(shutdown_reason); });
  });
}

void Server::drain_on_signals() {
  on_stop_signals(services_.admin, [this] {
    if (++signals_ == 1) return drain();
    if (directory_.live_count() == 0) impatient_ = true;
    directory_.abort_all(shutdown_reason);
  });
}

void Server::wait() {
  directory_.wait_until_drained();
  const Instant drained = clock_now();
  wait_for_deliveries();
  wait_while([this] { return !impatient_; },
             drained + from_seconds(services_.config.drain_linger_s));
  wait_while([this] { return services_.open_connections > 0; }, drained + farewell_time);
}

void Server::wait_for_deliveries() {
  const double limit_s = services_.config.delivery_wait_s;
  if (outbox_.pending() == 0) return;
  services_.log.info(fmt::format("waiting up to {:g} s for webhooks and uploads", limit_s));
  wait_while([this] { return outbox_.pending() > 0 && !impatient_; },
             clock_now() + from_seconds(limit_s));
  if (const std::size_t left = outbox_.pending(); left > 0) {
    services_.log.warn(fmt::format("undelivered: {}, kept in the outbox for the next start", left));
  }
}

Server::~Server() {
  directory_.drain();
  directory_.abort_all(shutdown_reason);
  directory_.wait_until_drained();
  agones_.reset();
  outbox_.stop();
  services_.stop();
}

}  // namespace pitwall

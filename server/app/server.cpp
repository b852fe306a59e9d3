#include "server/app/server.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <thread>
#include <utility>

#include "server/base/process.hpp"
#include "server/base/scheduling.hpp"
#include "server/hosting/match_order.hpp"
#include "server/hosting/work_estimator.hpp"
#include "server/storage/keyring.hpp"

namespace pitwall {
namespace {

/// After the last match, for players to read their results.
constexpr Duration farewell_time = std::chrono::seconds(2);
/// After a suspend, for clients to hear of the pause, and its caller to have an answer.
constexpr Duration suspend_farewell_time = std::chrono::milliseconds(50);
/// Until a drain gives up moving a lobby. A balancer may lead back to this server for a while.
constexpr Duration lobby_move_time = std::chrono::seconds(10);
constexpr Duration housekeeping_period = std::chrono::milliseconds(100);
/// A century, which the clock can still count in nanoseconds.
constexpr double longest_grace_s = 3e9;
constexpr unsigned rounds_per_second = 10;
constexpr const char* shutdown_reason = "the server shut down";

/// The rest is for the bursts of the threads that cannot wait.
std::optional<double> share_of_quota() {
  const std::optional<double> cores = cpu_quota();
  return cores ? std::optional(0.8 * *cores) : std::nullopt;
}

void wait_while(const std::function<bool()>& condition, Instant limit) {
  while (condition() && clock_now() < limit) {
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }
}

}  // namespace

Server::Server(Config config) : config_(std::move(config)), spare_time_(share_of_quota()) {
  metrics_.set(Metrics::Level::match_limit, config_.max_matches);
  // A request then never preempts a tick.
  admin_.post(schedule_as_batch);
}

Result<std::unique_ptr<Server>> Server::start(Config config) {
  raise_descriptor_limit();
  map_large_blocks();
  std::unique_ptr<Server> server(new Server(std::move(config)));
  if (MaybeError error = server->prepare()) return *error;
  server->serve();
  return server;
}

MaybeError Server::prepare() {
  std::error_code ignored;
  if (!config_.content.empty() && !std::filesystem::is_directory(config_.content, ignored)) {
    return config_.blame("content", config_.content.string() + " is not a folder");
  }
  if (MaybeError error = ports_.bind()) return error;
  const Result<std::optional<MatchPlan>> lobby = plan_open_lobby();
  if (!lobby) return lobby.error();
  const Result<DeliveryTargets> targets = DeliveryTargets::from(config_);
  if (!targets) return targets.error();
  const Result<TlsTrust> fleet = TlsTrust::load(config_.move_ca);
  if (!fleet) return config_.blame("move_ca", fleet.error().message());
  if (MaybeError error = open_store(targets->fingerprints)) return error;
  join_parts(*targets, *fleet);
  if (*lobby) registry_->open_lobby(**lobby);
  return std::nullopt;
}

Result<std::optional<MatchPlan>> Server::plan_open_lobby() {
  // Behind a proxy on this host the ports are on loopback too, and only a public name shows it.
  const auto is_public = [](const std::string& host) {
    return !host.empty() && !is_loopback_host(host);
  };
  const bool local = ports_.listen().is_loopback() && ports_.web().is_loopback() &&
                     std::ranges::none_of(ports_.public_address().names(), is_public);
  if (!config_.open_lobby.value_or(local)) return std::optional<MatchPlan>();
  Result<MatchPlan> plan = plan_match({.track = config_.open_track,
                                       .seats = config_.open_seats,
                                       .laps = config_.open_laps,
                                       .rounds = config_.open_rounds,
                                       .rules = config_.open_rules},
                                      config_, tracks_);
  if (!plan) {
    const std::string& field = plan.error().field;
    const std::string key = "open_" + field.substr(0, field.find('.'));
    return config_.blame(config_.origins.contains(key) ? key : "open_track",
                         plan.error().message());
  }
  plan->open = true;
  plan->work_per_frame = WorkEstimator().work_per_frame(*plan);
  plan->lobby_time = from_seconds(config_.open_wait_s);
  plan->when_not_full = LobbyPolicy::fill_with_bots;
  return std::optional(*std::move(plan));
}

MaybeError Server::open_store(const Receivers& receivers) {
  StoreOptions options = store_options(config_);
  options.receivers = receivers;
  auto store = ReplayStore::open(std::move(options), log_, metrics_);
  if (!store) return config_.blame(store.error().field, store.error().cause);
  store_ = *std::move(store);
  return std::nullopt;
}

void Server::join_parts(const DeliveryTargets& targets, const TlsTrust& fleet) {
  outbox_.emplace(config_, log_, metrics_, *store_, delivery_, disk_,
                  plan_routes(targets, config_, log_, *store_, disk_));
  const HostedMatch::Dependencies for_matches{config_, log_, metrics_, *store_, udp_, work_, disk_};
  const auto make_match = [this, for_matches](MatchOrigin& origin, std::unique_ptr<TickSlot> slot) {
    const MatchThreads threads = ticks_.threads_for(slot.get());
    return std::make_shared<HostedMatch>(for_matches, threads, origin, std::move(slot));
  };
  registry_.emplace(config_, log_, metrics_, *store_, watch_,
                    TicketSigner(store_->keyring().ticket_key(log_)), make_match,
                    [this](const MatchStatus& status) { outbox_->report(status); });
  creator_.emplace(config_, metrics_, *registry_, *store_, tracks_, ports_.public_address(), admin_,
                   orders_, disk_);
  resumer_.emplace(config_, log_, metrics_, *store_, *registry_, tracks_, arrivals_);
  mover_.emplace(config_, log_, metrics_, *store_, *registry_, ports_.public_address(), departures_,
                 fleet);
  move_routes_.emplace(config_, *registry_, *mover_, *resumer_, ports_.public_address(), arrivals_);
  match_routes_.emplace(*registry_, *store_, *creator_, disk_);
  verifier_.emplace(config_.max_verify_bytes, store_->keyring(), metrics_, spare_time_, verify_);
  lobby_routes_.emplace(LobbyRoutes::Dependencies{.config = config_,
                                                  .registry = *registry_,
                                                  .matches = *match_routes_,
                                                  .tracks = tracks_,
                                                  .key = store_->key().public_key(),
                                                  .allowed = ports_.allow_list(),
                                                  .admin = admin_,
                                                  .content = open_lobby_,
                                                  .disk = disk_});
  api_.emplace(AdminApi::Dependencies{.config = config_,
                                      .metrics = metrics_,
                                      .registry = *registry_,
                                      .watch = watch_,
                                      .matches = *match_routes_,
                                      .moves = *move_routes_,
                                      .verifier = *verifier_,
                                      .key = store_->key().public_key(),
                                      .on_loopback = ports_.admin().is_loopback(),
                                      .allowed = ports_.allow_list(),
                                      .drain = [this] { drain(); },
                                      .suspend = [this] { suspend(); }});
}

void Server::serve() {
  const std::vector<Resumer::Unsent> unsent = resumer_->restore_left();
  outbox_->resume();
  resumer_->host_restored();
  for (const Resumer::Unsent& match : unsent) mover_->send_again(match);
  creator_->recall();
  lobby_routes_->recall();
  HttpSite site = api_->site();
  site.sheds_connections = [this] { return refuses_matches(); };
  const SessionDependencies for_sessions{config_,      log_,  metrics_,         *registry_,
                                         connections_, udp_,  walk_in_uploads_, network_,
                                         work_,        disk_, *store_,          *resumer_};
  ports_.start(std::move(site), lobby_routes_->site(),
               [this, for_sessions](std::shared_ptr<Stream> stream) {
                 ports_.public_address().note_player(stream->remote.host);
                 serve_player(for_sessions, std::move(stream));
               });
  admin_.post([this] { keep_house(0); });
  log_.info(fmt::format("serving players on {}, web on {}, admin on {}; replays go to {}",
                        listen_address().text(), web_address().text(), admin_address().text(),
                        config_.replays.string()));
  if (!ports_.admin().is_loopback() && config_.admin_token.empty()) {
    log_.warn("/v1 is shut: off loopback it needs an admin_token (PITWALL_ADMIN_TOKEN)");
  }
  if (config_.agones) {
    agones_.emplace(
        config_, metrics_, log_,
        Agones::Hooks{.look = [this] { return occupancy(); },
                      .placed = std::bind_front(&PublicAddress::learn, &ports_.public_address()),
                      .drain_if_empty =
                          [this] {
                            if (registry_->drain_if_empty()) begin_drain();
                          }});
  }
}

void Server::keep_house(unsigned round) {
  put_paced_first(config_.paced_first && registry_->runs_paced_match());
  if (round % rounds_per_second == 0) {
    outbox_->publish_levels();
    const std::uint64_t ended = registry_->ended_count();
    if (std::exchange(ended_at_release_, ended) != ended) disk_.post(release_free_memory);
    if (!config_.tls_cert.empty() && !renewing_.exchange(true)) {
      disk_.post([this] {
        ports_.renew_certificate();
        renewing_ = false;
      });
    }
  }
  housekeeping_.set(clock_now() + housekeeping_period, [this, round] { keep_house(round + 1); });
}

/// While this is on, unpaced matches, bakes and verifies get only the time that nothing else wants.
void Server::put_paced_first(bool on) {
  spare_time_.enforce(on);
  ticks_.set_idle_only(on);
  for (Loop* loop : {&verify_, &orders_, &open_lobby_, &work_}) loop->set_idle_only(on);
}

bool Server::refuses_matches() const {
  return registry_->why_not_ready() || watch_.at_limit() ||
         registry_->live_count() >= config_.max_matches;
}

Occupancy Server::occupancy() const {
  return {.live_matches = registry_->live_count(),
          .ended_matches = registry_->ended_count(),
          .max_matches = config_.max_matches,
          .healthy = !watch_.hang(),
          .accepting = !registry_->why_not_ready() && !watch_.at_limit(),
          .undelivered = outbox_->pending() > 0};
}

void Server::drain() {
  if (registry_->drain()) begin_drain();
}

void Server::suspend() {
  if (suspended_.exchange(true)) return;
  log_.info("suspending: the next start on this disk resumes the matches");
  metrics_.set(Metrics::Level::draining, 1);
  impatient_ = true;
  registry_->suspend();
}

void Server::begin_drain() {
  metrics_.set(Metrics::Level::draining, 1);
  outbox_->hurry();
  if (const Result<Url> target = Url::parse_http(config_.move_to)) {
    log_.info("draining: moving the matches to " + target->origin());
    mover_->drain_to(*target);
    admin_.post([this] {
      lobby_grace_.set(clock_now() + lobby_move_time, [this] { registry_->abort_waiting(); });
    });
  } else {
    registry_->abort_waiting();
  }
  const double grace_s = config_.drain_grace_s;
  if (std::isinf(grace_s)) {
    log_.info("draining: running matches go on to their end; a second signal aborts them");
    return;
  }
  log_.info(fmt::format("draining: running matches have {:g} s to end", grace_s));
  admin_.post([this, grace_s] {
    grace_.set(clock_now() + from_seconds(std::min(grace_s, longest_grace_s)),
               [this] { registry_->abort_all(shutdown_reason); });
  });
}

void Server::drain_on_signals() {
  on_suspend_signal(admin_, [this] { suspend(); });
  on_stop_signals(admin_, [this] {
    if (++signals_ == 1) return drain();
    if (registry_->live_count() == 0) impatient_ = true;
    registry_->abort_all(shutdown_reason);
  });
}

void Server::wait() {
  registry_->wait_until_drained();
  if (suspended_) return std::this_thread::sleep_for(suspend_farewell_time);
  const Instant drained = clock_now();
  wait_while([this] { return mover_->unsent() > 0 && !impatient_; },
             drained + from_seconds(config_.delivery_wait_s));
  wait_for_deliveries();
  wait_while([this] { return !impatient_; }, drained + from_seconds(config_.drain_linger_s));
  wait_while([this] { return connections_.open > 0; }, drained + farewell_time);
}

void Server::wait_for_deliveries() {
  const double limit_s = config_.delivery_wait_s;
  if (outbox_->pending() == 0) return;
  log_.info(fmt::format("waiting up to {:g} s for webhooks and uploads", limit_s));
  wait_while([this] { return outbox_->pending() > 0 && !impatient_; },
             clock_now() + from_seconds(limit_s));
  if (const std::size_t left = outbox_->pending(); left > 0) {
    log_.warn(fmt::format("undelivered: {}, kept in the outbox for the next start", left));
  }
}

void Server::stop_threads() {
  // Each stops before those that it hands work to.
  const std::array background{&arrivals_, &departures_, &verify_, &orders_, &open_lobby_, &work_};
  const std::array foreground{&delivery_, &disk_, &network_, &admin_};
  for (Loop* loop : background) loop->stop();
  ticks_.stop();
  for (Loop* loop : foreground) loop->stop();
  store_.reset();
  ticks_.discard_tasks();
  for (Loop* loop : background) loop->discard_tasks();
  for (Loop* loop : foreground) loop->discard_tasks();
}

Server::~Server() {
  if (api_) {
    registry_->drain();
    registry_->abort_all(shutdown_reason);
    registry_->wait_until_drained();
    agones_.reset();
    mover_->stop();
    outbox_->stop();
    verifier_->stop();
  }
  stop_threads();
}

}  // namespace pitwall

#include "server/net/server.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "server/net/match_order.hpp"
#include "server/net/session.hpp"

namespace pitwall {
namespace {

/// After the last match, for players to read their results.
constexpr Duration farewell_time = std::chrono::seconds(2);

std::variant<std::size_t, HttpResponse> refuse_plain_request(const HttpRequest& request) {
  if (request.path == "/play") return std::size_t{0};
  return error_response(404, "this port serves only the WebSocket at /play");
}

}  // namespace

Server::Server(Config config) : services_(std::move(config)) {}

Result<std::unique_ptr<Server>> Server::start(Config config) {
  std::error_code ignored;
  if (!config.content.empty() && !std::filesystem::is_directory(config.content, ignored)) {
    return Error{"content", config.content.string() + " is not a folder"};
  }
  std::unique_ptr<Server> server(new Server(std::move(config)));
  if (MaybeError error = server->bind_ports()) return *error;
  if (MaybeError error = server->prepare_open_lobby()) return *error;
  if (const MaybeError error = prepare_replay_folder(server->services_.config.replays)) {
    return Error{"replays", error->message()};
  }
  server->serve();
  return server;
}

MaybeError Server::bind_ports() {
  const Config& config = services_.config;
  if (const MaybeError error = listen_.bind(config.listen)) return error->within("listen");
  if (const MaybeError error = web_.bind(config.web)) return error->within("web");
  if (const MaybeError error = admin_.bind(config.admin)) return error->within("admin");
  return std::nullopt;
}

MaybeError Server::prepare_open_lobby() {
  const Config& config = services_.config;
  if (!config.open_lobby.value_or(listen_.is_loopback() && web_.is_loopback())) return std::nullopt;
  Result<MatchPlan> plan = plan_match({.track = config.open_track,
                                       .seats = config.open_seats,
                                       .laps = config.open_laps,
                                       .rounds = config.open_rounds},
                                      config);
  if (!plan) return Error{"open_track, open_seats or open_laps", plan.error().message()};
  plan->open = true;
  plan->lobby_time = from_seconds(config.open_wait_s);
  directory_.open_lobby(*std::move(plan));
  return std::nullopt;
}

void Server::serve() {
  const auto play = [this](Arrival arrival) {
    serve_player(services_, directory_, std::move(arrival.stream));
  };
  web_site_ = {.screen = refuse_plain_request,
               .play = [play](Arrival arrival, const HttpRequest&) { play(std::move(arrival)); }};
  admin_site_ = api_.site(admin_.is_loopback());
  const Listener::Rules rules{
      .accept_failed = [this] { services_.metrics.count(Metrics::Count::accept_failure); }};
  listen_.start(play, rules);
  web_.start(
      [this](Arrival arrival) { serve_http(services_.network, std::move(arrival), web_site_); },
      rules);
  admin_.start(
      [this](Arrival arrival) { serve_http(services_.admin, std::move(arrival), admin_site_); },
      rules);
  services_.log.info(fmt::format("serving players on {}, web on {}, admin on {}; replays go to {}",
                                 listen_address().text(), web_address().text(),
                                 admin_address().text(), services_.config.replays.string()));
  if (!admin_.is_loopback() && services_.config.admin_token.empty()) {
    services_.log.warn("/v1 is shut: off loopback it needs an admin_token (PITWALL_ADMIN_TOKEN)");
  }
}

void Server::drain() {
  if (!directory_.drain()) return;
  const double grace_s = services_.config.drain_grace_s;
  services_.log.info(fmt::format("draining: running matches have {:g} s to end", grace_s));
  services_.admin.post([this, grace_s] {
    grace_.set(clock_now() + from_seconds(grace_s),
               [this] { directory_.abort_all("the server shut down"); });
  });
}

void Server::drain_on_signals() {
  on_stop_signals(services_.admin, [this] {
    drain();
    if (std::exchange(signalled_, true)) directory_.abort_all("the server shut down");
  });
}

void Server::wait() {
  directory_.wait_until_drained();
  const Instant limit = clock_now() + farewell_time;
  while (services_.open_connections > 0 && clock_now() < limit) {
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

Server::~Server() {
  directory_.drain();
  directory_.abort_all("the server shut down");
  directory_.wait_until_drained();
  services_.stop();
}

}  // namespace pitwall

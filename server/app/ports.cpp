#include "server/app/ports.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "protocol/sha256.hpp"
#include "server/base/files.hpp"
#include "server/base/spelling.hpp"
#include "server/hosting/session.hpp"
#include "server/transport/connection_limiter.hpp"
#include "server/viewer/files.hpp"

namespace pitwall {
namespace {

constexpr std::array<std::string_view, 3> port_names{"listen", "web", "admin"};

const std::filesystem::path& key_file_of(const Config& config) {
  return config.tls_key.empty() ? config.tls_cert : config.tls_key;
}

MaybeError check_tls_settings(const Config& config) {
  for (const std::string& port : config.tls_ports) {
    if (std::ranges::find(port_names, port) != port_names.end()) continue;
    return config.blame("tls_ports",
                        fmt::format("\"{}\" is unknown; {}", port, suggest(port, port_names)));
  }
  for (const char* key : {"tls_key", "tls_ports"}) {
    if (config.tls_cert.empty() && config.origins.contains(key)) {
      return config.blame(key, "needs tls_cert");
    }
  }
  return std::nullopt;
}

MaybeError check_message_limit(const Config& config) {
  const std::size_t needed = longest_needed_message();
  if (config.max_message_bytes >= needed) return std::nullopt;
  return config.blame("max_message_bytes",
                      fmt::format("{} would refuse players, whose messages need up to {} bytes",
                                  config.max_message_bytes, needed));
}

bool is_for_lobby(const HttpRequest& request) {
  return request.path == "/lobby" || request.path.starts_with("/lobby/");
}

/// Probes and scrapes hold no secret, so they need no TLS. `/v1` carries the token and tickets.
HttpSite without_api(HttpSite site, Metrics& metrics) {
  site.screen = [screen = site.screen, &metrics](const HttpRequest& request) -> HttpSite::Screened {
    if (!request.path.starts_with("/v1")) return screen(request);
    metrics.count(Metrics::Count::admin_unauthorized);
    return error_response(403, "this port has TLS, so /v1 needs an https:// URL");
  };
  return site;
}

}  // namespace

MaybeError Ports::bind() {
  if (MaybeError error = check_tls_settings(config_)) return error;
  if (MaybeError error = check_message_limit(config_)) return error;
  stamp_ = certificate_stamp();
  if (MaybeError error = load_certificate()) return error;
  if (const MaybeError error = bind_listen()) return config_.blame("listen", error->cause);
  if (const MaybeError error = web_.bind(config_.web)) return config_.blame("web", error->cause);
  if (const MaybeError error = admin_.bind(config_.admin))
    return config_.blame("admin", error->cause);
  using Scheme = Url::Scheme;
  public_address_.set_bound({has_tls("listen") ? Scheme::tls : Scheme::tcp, listen_.address()},
                            {has_tls("web") ? Scheme::wss : Scheme::ws, web_.address(), "/play"});
  allow_list_ = {public_address_.names(), config_.allowed_origins};
  std::ranges::copy(config_.allowed_hosts, std::back_inserter(allow_list_.hosts));
  return std::nullopt;
}

/// The number that the system picks for TCP may be taken for UDP.
MaybeError Ports::bind_listen() {
  for (int tries_left = config_.listen.port == 0 ? 16 : 1;; --tries_left) {
    if (MaybeError error = listen_.bind(config_.listen)) return error;
    MaybeError error = config_.udp ? udp_.bind(listen_.address()) : std::nullopt;
    if (!error || tries_left == 1) return error;
  }
}

void Ports::start(HttpSite admin_site, const HttpSite& lobby_site, ServePlayer serve_player) {
  const Duration handshake_limit = from_seconds(config_.handshake_timeout_s);
  serve_player_ = std::move(serve_player);
  admin_site_ = std::move(admin_site);
  admin_site_.head_limit = handshake_limit;
  admin_site_.cors_origins = config_.allowed_origins;
  plain_admin_site_ = without_api(admin_site_, metrics_);
  web_site_ = {
      .screen = [lobby = lobby_site.screen](const HttpRequest& request) -> HttpSite::Screened {
        return is_for_lobby(request) ? lobby(request) : BodyLimit{0};
      },
      .answer =
          [lobby = lobby_site.answer](HttpRequest request, Respond respond) {
            if (is_for_lobby(request)) return lobby(std::move(request), std::move(respond));
            respond(viewer_response(request));
          },
      .play =
          [this](Arrival arrival, const HttpRequest& request) {
            arrival.stream->remote.foreign = find_foreign(request, allow_list_).value_or("");
            welcome(std::move(arrival));
          },
      .head_limit = handshake_limit,
      .cors_origins = config_.allowed_origins,
      .bad_request =
          [this](const std::string& why) {
            metrics_.count_rejection("bad_message");
            log_.info("refused a client: bad_message: " + why);
          }};

  Listener::Rules listen_rules = rules_of("listen");
  Listener::Rules web_rules = rules_of("web");
  listen_rules.limiter = web_rules.limiter = std::make_shared<ConnectionLimiter>(
      ConnectionLimiter::Limits{config_.max_connections_per_address, config_.max_connections});
  listen_rules.traffic = {Metrics::Count::tcp_bytes_in, Metrics::Count::tcp_bytes_out};
  web_rules.traffic = {Metrics::Count::websocket_bytes_in, Metrics::Count::websocket_bytes_out};
  Listener::Rules admin_rules = rules_of("admin");
  admin_rules.also_plain = true;
  listen_.start(std::bind_front(&Ports::welcome, this), listen_rules);
  web_.start([this](Arrival arrival) { serve_http(network_, std::move(arrival), web_site_); },
             web_rules);
  admin_.start(
      [this](Arrival arrival) {
        const HttpSite& site = arrival.skipped_tls ? plain_admin_site_ : admin_site_;
        serve_http(admin_loop_, std::move(arrival), site);
      },
      admin_rules);
}

void Ports::welcome(Arrival arrival) {
  if (!arrival.refusal) return serve_player_(std::move(arrival.stream));
  const Rejection rejection{"connections", *arrival.refusal};
  metrics_.count_rejection(rejection.reason);
  lingering_close(network_, arrival.stream, encode_message(rejection));
}

Listener::Rules Ports::rules_of(std::string_view port) const {
  return {.tls = has_tls(port) ? identity_ : std::nullopt,
          .tls_limit = from_seconds(config_.handshake_timeout_s),
          .metrics = &metrics_};
}

bool Ports::has_tls(std::string_view port) const {
  // No setting lets the token cross a network in clear while there is a certificate to hide it.
  const bool guards_token = port == "admin" && !admin_.is_loopback();
  return identity_ && (guards_token || std::ranges::count(config_.tls_ports, port) > 0);
}

MaybeError Ports::load_certificate() {
  if (config_.tls_cert.empty()) return std::nullopt;
  const Result<TlsIdentity> loaded = TlsIdentity::load(config_.tls_cert, key_file_of(config_));
  if (!loaded) return config_.blame(loaded.error().field, loaded.error().cause);
  identity_ = *loaded;
  return std::nullopt;
}

/// By their bytes, since a mounted Secret changes by a link and not by a write.
std::string Ports::certificate_stamp() const {
  const auto chain = read_file(config_.tls_cert);
  const auto key = read_file(key_file_of(config_));
  return chain && key ? to_hex(sha256(*chain, *key)) : "";
}

void Ports::renew_certificate() {
  if (!identity_) return;
  const std::string stamp = certificate_stamp();
  if (std::exchange(stamp_, stamp) == stamp) return;
  if (const MaybeError error = load_certificate()) {
    return log_.warn("keeping the old certificate: " + error->message());
  }
  for (Listener* port : {&listen_, &web_, &admin_}) port->renew(*identity_);
  log_.info("took up the new certificate");
}

}  // namespace pitwall

#include "server/base/url.hpp"
#include "server/config/settings.hpp"

namespace pitwall {
namespace {

Setting::Cause must_be_host(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789abcdefABCDEF:") == std::string_view::npos ||
      text.find_first_of(":/ ") == std::string_view::npos) {
    return std::nullopt;
  }
  return "must be a name or an IP address, with no scheme, brackets or port";
}

}  // namespace

std::vector<Setting> access_settings() {
  return {
      {"listen", &Config::listen, "HOST:PORT", "Players on TCP and UDP; port 0 picks one"},
      {"web", &Config::web, "HOST:PORT", "Players on WebSocket at /play, and the viewer"},
      {"admin", &Config::admin, "HOST:PORT", "/metrics, /healthz, /readyz and /v1"},
      {"content", &Config::content, "DIR",
       "NAME.car.json and NAME.track.json, which come before the built-ins"},
      checked_setting("public_host", &Config::public_host, "HOST",
                      "The name or address at which players reach this server", must_be_host),
      checked_setting("public_listen", &Config::public_listen, "URL",
                      "Where players reach the listen port, if a proxy or a mapping is between",
                      must_parse<Url::parse_game>),
      checked_setting("public_web", &Config::public_web, "URL",
                      "Where players reach the web port, as wss://play.example/play",
                      must_parse<Url::parse_game>),
      {"public_udp", &Config::public_udp, "HOST:PORT",
       "Where clients send UDP, if not to the host or port that they dialled"},
      {"tls_cert", &Config::tls_cert, "FILE", "A PEM certificate chain, which turns TLS on"},
      {"tls_key", &Config::tls_key, "FILE", "Its PEM key, if that is not in the same file"},
      {"tls_ports", &Config::tls_ports, "LIST",
       "Which of listen, web and admin then have TLS; off loopback, admin always has"},
      secret_setting("admin_token", &Config::admin_token, "The bearer token for /v1"),
      {"ticket_ttl_s", &Config::ticket_ttl_s, "SECONDS", "Until a ticket expires", 0.001,
       7 * day_s},
      {"allowed_hosts", &Config::allowed_hosts, "LIST",
       "More names for this server in a Host header, where no token or ticket is needed"},
      {"allowed_origins", &Config::allowed_origins, "LIST",
       "More pages that may use it there and read its answers, as https://game.example"},
      {"open_lobby", &Config::open_lobby, "BOOL",
       "Admit players without a ticket; by default only on loopback"},
      {"open_track", &Config::open_track, "NAME", "The open lobby's track"},
      {"open_rules", &Config::open_rules, "NAME", "The open lobby's rules"},
      {"open_seats", &Config::open_seats, "N", "The open lobby's seats", 1, 8},
      {"open_laps", &Config::open_laps, "N", "The open lobby's laps", 1, 99},
      {"open_rounds", &Config::open_rounds, "N", "The open lobby's rounds", 1, 5},
      {"open_wait_s", &Config::open_wait_s, "SECONDS",
       "From the open lobby's first player until bots fill it", 0, day_s},
      {"max_matches", &Config::max_matches, "N", "Live matches at once", 1, 100'000},
      {"max_verify_bytes", &Config::max_verify_bytes, "BYTES", "A replay sent to /v1/verify", 0,
       1024 * mebibyte},
      {"max_order_bytes", &Config::max_order_bytes, "BYTES",
       "The body of POST /v1/matches, with its inline cars and track", kibibyte, 256 * mebibyte},
      {"max_message_bytes", &Config::max_message_bytes, "BYTES",
       "One message from a player; at least what the handshake needs", kibibyte, 64 * kibibyte},
      {"max_connections", &Config::max_connections, "N",
       "On the listen and web ports together; 0 is no limit", 0, 1'000'000},
      {"max_connections_per_address", &Config::max_connections_per_address, "N",
       "Of those, from one address; loopback is exempt, and 0 is no limit", 0, 1'000'000},
  };
}

}  // namespace pitwall

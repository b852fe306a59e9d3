#include "server/base/log.hpp"
#include "server/base/url.hpp"
#include "server/config/secrets.hpp"
#include "server/config/settings.hpp"

namespace pitwall {
namespace {

constexpr double day_s = 86'400;
constexpr double kibibyte = 1024;
constexpr double mebibyte = kibibyte * kibibyte;
constexpr double pebibyte = 1024 * mebibyte * mebibyte;

Setting::Cause must_be_given(std::string_view text) {
  return text.empty() ? Setting::Cause("must not be empty") : std::nullopt;
}

Setting::Cause must_be_host(std::string_view text) {
  if (text.empty() || text.find_first_not_of("0123456789abcdefABCDEF:") == std::string_view::npos ||
      text.find_first_of(":/ ") == std::string_view::npos) {
    return std::nullopt;
  }
  return "must be a name or an IP address, with no scheme, brackets or port";
}

template <auto parse>
Setting::Cause must_parse(std::string_view text) {
  if (text.empty()) return std::nullopt;
  const auto parsed = parse(text);
  return parsed ? Setting::Cause() : parsed.error().message();
}

Setting checked_setting(std::string key, Setting::Member member, std::string_view value_name,
                        std::string meaning, Setting::Check check) {
  return {.key = std::move(key),
          .member = member,
          .value_name = value_name,
          .meaning = std::move(meaning),
          .check = check};
}

/// `check` must leave the text out of its cause.
Setting secret_setting(std::string key, std::string Config::* member, std::string meaning,
                       Setting::Check check = nullptr) {
  Setting setting = checked_setting(std::move(key), member, "SECRET", std::move(meaning), check);
  setting.kind = Setting::Kind::secret;
  return setting;
}

/// `choices` are in lower case, and outlive the table.
Setting choice_setting(std::string key, std::string Config::* member,
                       std::span<const std::string_view> choices, std::string meaning) {
  return {.key = std::move(key),
          .member = member,
          .value_name = "WORD",
          .meaning = std::move(meaning),
          .choices = choices};
}

Setting file_twin(Setting secret) {
  secret.kind = Setting::Kind::secret_file;
  secret.value_name = "FILE";
  secret.meaning = "A file that holds " + secret.key;
  secret.key += "_file";
  return secret;
}

std::vector<Setting> listed_settings() {
  return {
      // Ports and access
      {"listen", &Config::listen, "HOST:PORT",
       "Where players connect by TCP and UDP. :PORT is every address, and port 0 picks a free one"},
      {"web", &Config::web, "HOST:PORT",
       "Where players connect by WebSocket, at /play, and browsers get the game and the viewer"},
      {"admin", &Config::admin, "HOST:PORT",
       "Where /v1, /metrics, /healthz and /readyz are served"},
      {"content", &Config::content, "DIR",
       "A folder of NAME.car.json, NAME.track.json and NAME.rules.json. A name here hides a "
       "built-in one"},
      checked_setting("public_host", &Config::public_host, "HOST",
                      "The name or address at which players reach this server", must_be_host),
      checked_setting("public_listen", &Config::public_listen, "URL",
                      "Where players reach the listen port through a proxy or a port mapping: a "
                      "URL, HOST:PORT or :PORT",
                      must_parse<Url::parse_game>),
      checked_setting("public_web", &Config::public_web, "URL",
                      "The same for the web port, as in wss://play.example/play",
                      must_parse<Url::parse_game>),
      {"public_udp", &Config::public_udp, "HOST:PORT",
       "Where clients send UDP, if not to the host or port that they dialled"},
      {"tls_cert", &Config::tls_cert, "FILE", "A PEM certificate chain, which turns TLS on"},
      {"tls_key", &Config::tls_key, "FILE", "Its PEM key, if that is not in the same file"},
      {"tls_ports", &Config::tls_ports, "LIST",
       "Which of listen, web and admin use TLS once tls_cert is set. Off loopback, admin always "
       "does"},
      secret_setting("admin_token", &Config::admin_token,
                     "The bearer token that /v1 needs. Without one, /v1 is open on loopback and "
                     "shut elsewhere"),
      {"ticket_ttl_s", &Config::ticket_ttl_s, "SECONDS",
       "How long a new ticket can be used to join its match", 0.001, 7 * day_s},
      {"allowed_hosts", &Config::allowed_hosts, "LIST",
       "More host names by which a request without a token or a ticket may address this server"},
      {"allowed_origins", &Config::allowed_origins, "LIST",
       "Web origins, as in https://game.example, that get CORS headers and may use whatever needs "
       "no token or ticket; * is any"},
      {"open_lobby", &Config::open_lobby, "BOOL",
       "Let anyone play, start a match and watch without a ticket. By default only if listen and "
       "web are on loopback, and public_host, public_listen and public_web name no other host"},
      {"open_track", &Config::open_track, "NAME", "The open lobby's track"},
      {"open_rules", &Config::open_rules, "NAME", "The open lobby's rules"},
      {"open_seats", &Config::open_seats, "N", "The open lobby's seats", 1, 8},
      {"open_laps", &Config::open_laps, "N", "The open lobby's laps", 1, 99},
      {"open_rounds", &Config::open_rounds, "N", "The open lobby's rounds", 1, 5},
      {"open_wait_s", &Config::open_wait_s, "SECONDS",
       "How long the open lobby waits after its first player, before bots take the free seats", 0,
       day_s},
      {"max_matches", &Config::max_matches, "N", "The most matches that may be live at once", 1,
       100'000},
      {"max_verify_bytes", &Config::max_verify_bytes, "BYTES",
       "The largest replay that POST /v1/verify takes", 0, 1024 * mebibyte},
      {"max_order_bytes", &Config::max_order_bytes, "BYTES",
       "The largest body that POST /v1/matches takes, with any inline cars, track and rules",
       kibibyte, 256 * mebibyte},
      {"max_message_bytes", &Config::max_message_bytes, "BYTES",
       "The largest message that a player may send", kibibyte, 64 * kibibyte},
      {"max_connections", &Config::max_connections, "N",
       "The most connections on the listen and web ports together; 0 is no limit", 0, 1'000'000},
      {"max_connections_per_address", &Config::max_connections_per_address, "N",
       "The most of those from one address. Loopback is exempt; 0 is no limit, as a proxy needs", 0,
       1'000'000},

      // Matches and players
      {"handshake_timeout_s", &Config::handshake_timeout_s, "SECONDS",
       "How long a new connection may take to send its Hello or its request's head, TLS included",
       0.01, day_s},
      {"lobby_timeout_s", &Config::lobby_timeout_s, "SECONDS",
       "How long a match waits for its players, unless its order says otherwise", 0.01, day_s},
      {"load_timeout_s", &Config::load_timeout_s, "SECONDS",
       "How long a player may take to send a car, and how long the start waits for one who is "
       "loading",
       0.01, day_s},
      {"max_car_bytes", &Config::max_car_bytes, "BYTES",
       "The largest baked car that a player or an order may bring", 0, 48 * mebibyte},
      {"max_queue_bytes", &Config::max_queue_bytes, "BYTES",
       "How much may wait unsent for one client before it is disconnected", 128 * kibibyte,
       1024 * mebibyte},
      {"fast_timeout_s", &Config::fast_timeout_s, "SECONDS",
       "How long a frame of a match at fast pace waits for a player", 0.01, day_s},
      {"silence_timeout_s", &Config::silence_timeout_s, "SECONDS",
       "How long a client of a paced match may acknowledge nothing before it is disconnected", 1,
       day_s},
      {"max_simulation_lag_s", &Config::max_simulation_lag_s, "SECONDS",
       "How far a paced match's simulation may fall behind its clock before it is aborted", 0.5,
       60},
      {"max_pause_s", &Config::max_pause_s, "SECONDS",
       "How long a match may have stood still and be resumed; 0 resumes none", 0, day_s},
      {"resume_wait_s", &Config::resume_wait_s, "SECONDS",
       "How long a resumed race waits for its players to come back", 0, 300},
      {"resume_countdown_s", &Config::resume_countdown_s, "SECONDS",
       "The countdown after that, before a paced race goes on", 0, 30},
      {"max_presses_per_s", &Config::max_presses_per_s, "N",
       "The most inputs that one player may send in a second; more are refused", 1, 120},
      {"frames_per_send", &Config::frames_per_send, "N",
       "How many frames without inputs may share one packet", 1, 6},
      {"max_desync_states", &Config::max_desync_states, "N",
       "How many desyncs keep the client's and the server's snapshot, in REPLAYS/desyncs", 0,
       10'000},
      {"udp", &Config::udp, "BOOL", "Also take inputs and send frames by UDP, on the listen port"},

      // Replays
      checked_setting("replays", &Config::replays, "DIR",
                      "The folder for replays, live matches' journals and undelivered webhooks",
                      must_be_given),
      {"signing_key", &Config::signing_key, "FILE",
       "The key that signs replays and receipts, made if it is missing; by default "
       "signing.key in the state folder"},
      {"disk_timeout_s", &Config::disk_timeout_s, "SECONDS",
       "How long a write may take before the disk counts as stalled, and results stop waiting for "
       "it",
       0.01, day_s},
      {"journal_buffer_bytes", &Config::journal_buffer_bytes, "BYTES",
       "How much may wait in memory for a slow disk before a replay is given up", mebibyte,
       pebibyte},
      {"keep_replays_days", &Config::keep_replays_days, "DAYS",
       "Delete replays older than this, once delivered; 0 keeps them for ever", 0, 36'500},
      {"keep_replays_bytes", &Config::keep_replays_bytes, "BYTES",
       "Delete the oldest delivered replays while all together are larger than this; 0 is no limit",
       0, pebibyte},

      // Webhooks and uploads
      secret_setting("webhook_url", &Config::webhook_url,
                     "Where to POST the status of each match that ends",
                     must_parse<Url::parse_http>),
      secret_setting("webhook_secret", &Config::webhook_secret,
                     "The key that signs webhooks: whsec_ and base64. To rotate, give two with a "
                     "space between",
                     must_parse<parse_webhook_secrets>),
      secret_setting("upload_url", &Config::upload_url,
                     "Each sealed replay is PUT below this URL, as ID.pwr",
                     must_parse<Url::parse_http>),
      secret_setting("upload_token", &Config::upload_token, "A bearer token for uploads"),
      secret_setting("s3_access_key_id", &Config::s3_access_key_id,
                     "The access key that signs uploads for an S3 store"),
      secret_setting("s3_secret_access_key", &Config::s3_secret_access_key,
                     "The secret of that access key"),
      secret_setting("s3_session_token", &Config::s3_session_token,
                     "The session token of that access key, if it is temporary"),
      {"s3_region", &Config::s3_region, "NAME", "The bucket's region"},
      {"delivery_ca", &Config::delivery_ca, "FILE",
       "PEM authorities to trust for webhooks and uploads, in place of the system's"},
      {"delivery_retry_s", &Config::delivery_retry_s, "SECONDS",
       "The first pause after a failed webhook or upload; it doubles, up to 300 times this", 0.001,
       3600},
      {"delivery_timeout_s", &Config::delivery_timeout_s, "SECONDS",
       "How long one attempt at a webhook or an upload may take, plus a second for each 100 KB",
       0.01, 3600},
      {"delivery_give_up_s", &Config::delivery_give_up_s, "SECONDS",
       "How long after a match's end its webhook or upload is retried, before it is abandoned", 0,
       365 * day_s},
      {"delivery_wait_s", &Config::delivery_wait_s, "SECONDS",
       "How long a shutdown waits for webhooks and uploads, after the last match", 0, day_s},

      // Logs, threads, draining and Agones
      choice_setting("log_level", &Config::log_level, log_levels,
                     "debug, info, warn, error or off"),
      choice_setting("log_format", &Config::log_format, log_formats,
                     "text, or json for an object a line"),
      {"tick_threads", &Config::tick_threads, "N",
       "Clock threads for paced matches. The server also runs this many plus one to simulate them, "
       "and this many for unpaced ones. 0 is one for each usable core, up to 8",
       0, 256},
      {"max_tick_load", &Config::max_tick_load, "SHARE",
       "Refuse a paced match that would keep the server busier than this, from 0 to 1; 0 is no "
       "limit",
       0, 1},
      {"paced_first", &Config::paced_first, "BOOL",
       "While a paced match runs, give only idle CPU time to unpaced matches, loading content and "
       "verifying"},
      {"hang_timeout_s", &Config::hang_timeout_s, "SECONDS",
       "How long a thread that runs matches may fail to answer before /healthz fails", 0.05, day_s},
      {"drain_grace_s", &Config::drain_grace_s, "SECONDS",
       "How long a drain lets races run before it aborts them; inf lets them all end", 0,
       std::numeric_limits<double>::infinity()},
      {"drain_linger_s", &Config::drain_linger_s, "SECONDS",
       "How long a drained server goes on answering, so that a scrape sees it stop on purpose", 0,
       day_s},
      checked_setting(
          "move_to", &Config::move_to, "URL",
          "The admin URL of another server of the fleet, to which a drain moves its matches",
          must_parse<Url::parse_http>),
      {"move_to_private", &Config::move_to_private, "BOOL",
       "Let a move send players to an address of a private network, since all of them are on it"},
      {"move_ca", &Config::move_ca, "FILE",
       "PEM authorities to trust for that URL, in place of the system's"},
      checked_setting("public_admin", &Config::public_admin, "URL",
                      "This server's own admin URL, for a fleet whose move_to is a load balancer",
                      must_parse<Url::parse_http>),
      {"agones", &Config::agones, "BOOL", "Report to the Agones sidecar"},
      {"agones_port", &Config::agones_port, "PORT",
       "The sidecar's HTTP port, unless AGONES_SDK_HTTP_PORT gives it", 1, 65'535},
      {"agones_counter", &Config::agones_counter, "NAME", "The Agones counter of match slots"},
      {"agones_idle_s", &Config::agones_idle_s, "SECONDS",
       "How long an allocated server has no match before it is Ready again, and the least that a "
       "retiring one stays",
       0.01, day_s},
  };
}

}  // namespace

std::span<const Setting> setting_table() {
  static const std::vector<Setting> table = [] {
    std::vector<Setting> all;
    for (const Setting& setting : listed_settings()) {
      all.push_back(setting);
      if (setting.kind == Setting::Kind::secret) all.push_back(file_twin(setting));
    }
    return all;
  }();
  return table;
}

}  // namespace pitwall

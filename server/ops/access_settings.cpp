#include "server/ops/settings.hpp"

namespace pitwall {

std::vector<Setting> access_settings() {
  return {
      {"listen", &Config::listen, "HOST:PORT", "Players on TCP; port 0 picks one"},
      {"web", &Config::web, "HOST:PORT", "Players on WebSocket, at /play"},
      {"admin", &Config::admin, "HOST:PORT", "/metrics, /healthz, /readyz and /v1"},
      {"content", &Config::content, "DIR",
       "More cars and tracks, as NAME.car.json, NAME.track.json"},
      secret_setting("admin_token", &Config::admin_token, "The bearer token for /v1"),
      {"open_lobby", &Config::open_lobby, "BOOL",
       "Admit players without a ticket; by default only on loopback"},
      {"open_track", &Config::open_track, "NAME", "The open lobby's track"},
      {"open_seats", &Config::open_seats, "N", "The open lobby's seats", 1, 64},
      {"open_laps", &Config::open_laps, "N", "The open lobby's laps", 1, 1000},
      {"open_rounds", &Config::open_rounds, "N", "The open lobby's rounds", 1, 5},
      {"open_wait_s", &Config::open_wait_s, "SECONDS",
       "From the open lobby's first player until bots fill it", 0, day_s},
      {"drain_grace_s", &Config::drain_grace_s, "SECONDS",
       "Until a drain aborts the matches that still run", 0, day_s},
      {"max_matches", &Config::max_matches, "N", "Live matches at once", 1, 100'000},
      {"max_verify_bytes", &Config::max_verify_bytes, "BYTES", "A replay sent to /v1/verify", 0,
       1024 * mebibyte},
  };
}

}  // namespace pitwall

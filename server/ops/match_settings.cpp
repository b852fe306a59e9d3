#include "server/ops/settings.hpp"

namespace pitwall {

std::vector<Setting> match_settings() {
  return {
      {"handshake_timeout_s", &Config::handshake_timeout_s, "SECONDS",
       "From connecting until the client's Hello", 0.01, day_s},
      {"lobby_timeout_s", &Config::lobby_timeout_s, "SECONDS",
       "Until a match with a free seat is aborted", 0.01, day_s},
      {"load_timeout_s", &Config::load_timeout_s, "SECONDS",
       "Until a match starts without a player who is still loading", 0.01, day_s},
      {"max_car_bytes", &Config::max_car_bytes, "BYTES", "A car that a player brings, baked", 0,
       48 * mebibyte},
      {"max_queue_bytes", &Config::max_queue_bytes, "BYTES",
       "Unsent to one player, past which the player is cut off", 128 * kibibyte, 1024 * mebibyte},
  };
}

}  // namespace pitwall

#include "server/config/settings.hpp"

namespace pitwall {

std::vector<Setting> match_settings() {
  return {
      {"handshake_timeout_s", &Config::handshake_timeout_s, "SECONDS",
       "From connecting until the client's Hello", 0.01, day_s},
      {"lobby_timeout_s", &Config::lobby_timeout_s, "SECONDS",
       "Until a lobby stops waiting for its players", 0.01, day_s},
      {"load_timeout_s", &Config::load_timeout_s, "SECONDS",
       "Until a match starts without a player who is still loading", 0.01, day_s},
      {"max_car_bytes", &Config::max_car_bytes, "BYTES", "A car that a player brings, baked", 0,
       48 * mebibyte},
      {"max_queue_bytes", &Config::max_queue_bytes, "BYTES",
       "Unsent to one player, past which the player is cut off", 128 * kibibyte, 1024 * mebibyte},
      {"fast_timeout_s", &Config::fast_timeout_s, "SECONDS",
       "Until an unpaced frame closes without a player", 0.01, day_s},
      {"silence_timeout_s", &Config::silence_timeout_s, "SECONDS",
       "Until a paced match drops a client that acknowledges nothing", 1, day_s},
      {"max_simulation_lag_s", &Config::max_simulation_lag_s, "SECONDS",
       "How far a paced match's simulation may fall behind its clock before it is aborted", 0.5,
       60},
      {"max_pause_s", &Config::max_pause_s, "SECONDS",
       "How long a match may have stood still and be resumed; 0 resumes none", 0, day_s},
      {"resume_wait_s", &Config::resume_wait_s, "SECONDS",
       "Until a resumed race stops waiting for the players that it had", 0, 300},
      {"resume_countdown_s", &Config::resume_countdown_s, "SECONDS",
       "From then until a paced race goes on", 0, 30},
      {"max_presses_per_s", &Config::max_presses_per_s, "N",
       "Of one player, past which they are refused", 1, 120},
      {"frames_per_send", &Config::frames_per_send, "N",
       "Frames without inputs that may share one packet", 1, 6},
      {"max_desync_states", &Config::max_desync_states, "N",
       "Pairs of snapshots kept in desyncs/ among the replays", 0, 10'000},
      {"udp", &Config::udp, "BOOL", "Also take inputs and send frames by UDP, on the listen port"},
  };
}

}  // namespace pitwall

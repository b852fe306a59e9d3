#include "server/config/settings.hpp"

namespace pitwall {

std::vector<Setting> evidence_settings() {
  constexpr double pebibyte = 1024 * mebibyte * mebibyte;
  return {
      checked_setting("replays", &Config::replays, "DIR", "Where each match is recorded",
                      must_be_given),
      {"signing_key", &Config::signing_key, "FILE",
       "The key that signs replays and receipts, made if it is missing; by default "
       "signing.key in the state folder"},
      {"disk_timeout_s", &Config::disk_timeout_s, "SECONDS",
       "Until the disk counts as stalled, and a result stops waiting for it", 0.01, day_s},
      {"journal_buffer_bytes", &Config::journal_buffer_bytes, "BYTES",
       "Records that wait for the disk, past which a replay is given up", mebibyte, pebibyte},
      {"keep_replays_days", &Config::keep_replays_days, "DAYS",
       "Delete replays that are older; 0 keeps them for ever", 0, 36'500},
      {"keep_replays_bytes", &Config::keep_replays_bytes, "BYTES",
       "Delete the oldest replays while all take more; 0 is no limit", 0, pebibyte},
  };
}

}  // namespace pitwall

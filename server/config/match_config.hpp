#pragma once

#include <cstdint>

namespace pitwall {

/// Settings of matches and their players' connections. setting_table.cpp says what each means.
struct MatchConfig {
  double handshake_timeout_s = 5;
  double lobby_timeout_s = 300;
  double load_timeout_s = 30;
  std::uint32_t max_car_bytes = 4U << 20;
  std::uint32_t max_queue_bytes = 1U << 20;
  double fast_timeout_s = 1;
  double silence_timeout_s = 30;
  double max_simulation_lag_s = 3;
  double max_pause_s = 120;
  double resume_wait_s = 3;
  double resume_countdown_s = 3;
  std::uint32_t max_presses_per_s = 20;
  std::uint32_t frames_per_send = 6;
  std::uint32_t max_desync_states = 32;
  bool udp = true;
};

}  // namespace pitwall

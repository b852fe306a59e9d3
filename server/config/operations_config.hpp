#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>

namespace pitwall {

/// Settings of logs, threads, draining and the fleet. setting_table.cpp says what each means.
struct OperationsConfig {
  std::string log_level = "info";
  std::string log_format = "text";
  std::uint32_t tick_threads = 0;  ///< 0 for one a core, up to 8.
  double max_tick_load = 0.8;      ///< 0 for no limit.
  bool paced_first = true;
  double hang_timeout_s = 10;
  double drain_grace_s = std::numeric_limits<double>::infinity();
  double drain_linger_s = 0;
  std::string move_to;
  std::filesystem::path move_ca;
  std::string public_admin;

  bool agones = false;
  std::string agones_counter = "matches";
  double agones_idle_s = 60;
  std::uint32_t agones_port = 9358;
};

}  // namespace pitwall

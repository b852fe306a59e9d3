#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "server/ops/address.hpp"

namespace pitwall {

/// The server's settings. `settings()` says what each means.
struct Config {
  Address listen{"127.0.0.1", 7777};
  Address web{"127.0.0.1", 7780};
  Address admin{"127.0.0.1", 9777};
  std::filesystem::path replays = "replays";
  std::filesystem::path content;
  std::string admin_token;
  std::string log_level = "info";

  std::optional<bool> open_lobby;  ///< If left out: only while the player ports are on loopback.
  std::string open_track = "oval";
  std::uint32_t open_seats = 8;
  std::uint32_t open_laps = 1;
  std::uint32_t open_rounds = 1;
  double open_wait_s = 3;

  double handshake_timeout_s = 5;
  double lobby_timeout_s = 300;
  double load_timeout_s = 30;
  double drain_grace_s = 25;
  std::uint32_t tick_threads = 0;  ///< 0 for one a core, up to 8.
  std::uint32_t max_matches = 256;
  std::uint32_t max_car_bytes = 4U << 20;
  std::uint32_t max_verify_bytes = 64U << 20;
  std::uint32_t max_queue_bytes = 1U << 20;
};

struct SettingHelp {
  std::string key;       ///< `open_track`
  std::string flag;      ///< `--open-track`
  std::string variable;  ///< `PITWALL_OPEN_TRACK`
  std::string value_name;
  std::string meaning;  ///< With its default.
};

std::vector<SettingHelp> settings();

struct ConfigSources {
  std::map<std::string, std::string> flags;        ///< By key.
  std::map<std::string, std::string> environment;  ///< By variable.
  std::filesystem::path file;                      ///< If empty, `PITWALL_CONFIG` may name one.
};

/// Flag beats variable beats file. An error names the setting and where its value came from.
Result<Config> load_config(const ConfigSources& sources);

/// Validates a TOML file alone. The error gives the line and key; the caller adds the file's name.
MaybeError check_config_file(const std::filesystem::path& file);

}  // namespace pitwall

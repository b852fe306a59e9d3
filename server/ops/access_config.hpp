#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "server/ops/address.hpp"

namespace pitwall {

/// Settings of the ports and of who gets in. access_settings.cpp says what each means.
struct AccessConfig {
  Address listen{"127.0.0.1", 7777};
  Address web{"127.0.0.1", 7780};
  Address admin{"127.0.0.1", 9777};
  std::filesystem::path content;
  std::string admin_token;

  std::optional<bool> open_lobby;  ///< If left out: only while the player ports are on loopback.
  std::string open_track = "oval";
  std::uint32_t open_seats = 8;
  std::uint32_t open_laps = 1;
  std::uint32_t open_rounds = 1;
  double open_wait_s = 3;

  double drain_grace_s = 25;
  std::uint32_t max_matches = 256;
  std::uint32_t max_verify_bytes = 64U << 20;
};

}  // namespace pitwall

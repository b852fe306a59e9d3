#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/base/address.hpp"

namespace pitwall {

/// Settings of the ports and of who gets in. setting_table.cpp says what each means.
struct AccessConfig {
  Address listen{"127.0.0.1", 7777};
  Address web{"127.0.0.1", 7780};
  Address admin{"127.0.0.1", 9777};
  std::filesystem::path content;
  std::string public_host;
  std::string public_listen;
  std::string public_web;
  Address public_udp;
  bool move_to_private = false;

  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  std::vector<std::string> tls_ports{"listen", "web"};

  std::string admin_token;
  double ticket_ttl_s = 900;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;

  std::optional<bool> open_lobby;  ///< If left out: only while the player ports are on loopback.
  std::string open_track = "oval";
  std::string open_rules = "battle";
  std::uint32_t open_seats = 8;
  std::uint32_t open_laps = 1;
  std::uint32_t open_rounds = 1;
  double open_wait_s = 3;

  std::uint32_t max_matches = 256;
  std::uint32_t max_verify_bytes = 64U << 20;
  std::uint32_t max_order_bytes = 16U << 20;
  std::uint32_t max_message_bytes = 64U << 10;
  std::uint32_t max_connections = 8192;
  std::uint32_t max_connections_per_address = 64;
};

}  // namespace pitwall

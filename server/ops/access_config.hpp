#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "server/ops/address.hpp"

namespace pitwall {

/// Settings of the ports and of who gets in. access_settings.cpp says what each means.
struct AccessConfig {
  Address listen{"127.0.0.1", 7777};
  Address web{"127.0.0.1", 7780};
  Address admin{"127.0.0.1", 9777};
  std::filesystem::path content;
  std::string public_host;
  std::string public_listen;
  std::string public_web;

  std::filesystem::path tls_cert;
  std::filesystem::path tls_key;
  std::vector<std::string> tls_ports{"listen", "web"};

  std::string admin_token;
  double ticket_ttl_s = 900;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> allowed_origins;

  std::optional<bool> open_lobby;  ///< If left out: only while the player ports are on loopback.
  std::string open_track = "oval";
  std::uint32_t open_seats = 8;
  std::uint32_t open_laps = 1;
  std::uint32_t open_rounds = 1;
  double open_wait_s = 3;

  double drain_grace_s = 25;
  std::uint32_t max_matches = 256;
  std::uint32_t max_verify_bytes = 64U << 20;
  std::uint32_t max_order_bytes = 16U << 20;
  std::uint32_t max_message_bytes = 64U << 10;
  std::uint32_t max_connections_per_address = 64;
  bool paced_first = true;

  std::string webhook_url;
  std::string webhook_secret;
  std::string upload_url;
  std::string upload_token;
  std::string s3_access_key_id;
  std::string s3_secret_access_key;
  std::string s3_session_token;
  std::string s3_region = "us-east-1";
  std::filesystem::path delivery_ca;
  double delivery_retry_s = 1;
  double delivery_timeout_s = 30;
  double delivery_give_up_s = 3 * 86'400;
  double delivery_wait_s = 30;
};

}  // namespace pitwall

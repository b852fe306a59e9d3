#pragma once

#include <filesystem>
#include <string>

namespace pitwall {

/// Settings of webhooks and uploads. setting_table.cpp says what each means.
struct DeliveryConfig {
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

#include "server/delivery/receiver_settings.hpp"

#include <algorithm>

#include "server/config/secrets.hpp"
#include "server/config/settings.hpp"

namespace pitwall {

Result<WebhookReceiver> WebhookReceiver::from(const Config& config) {
  const Result<Url> url = Url::parse_http(config.webhook_url);
  if (!url) return config.blame("webhook_url", url.error().cause);
  const Result<std::vector<Bytes>> keys = parse_webhook_secrets(config.webhook_secret);
  if (!keys) return config.blame("webhook_secret", keys.error().cause);
  if (keys->empty()) return config.blame("webhook_url", "needs a webhook_secret to sign with");
  return WebhookReceiver{*url, *keys};
}

Result<UploadReceiver> UploadReceiver::from(const Config& config) {
  const Result<Url> url = Url::parse_http(config.upload_url);
  if (!url) return config.blame("upload_url", url.error().cause);
  const bool s3 = !config.s3_access_key_id.empty();
  if (s3 == config.s3_secret_access_key.empty()) {
    return s3 ? config.blame("s3_access_key_id", "needs s3_secret_access_key")
              : config.blame("s3_secret_access_key", "needs s3_access_key_id");
  }
  if (!s3) return UploadReceiver{*url, config.upload_token};
  if (!config.upload_token.empty()) {
    return config.blame("upload_token", "cannot go with s3_access_key_id: give one of them");
  }
  if (url->target.find('?') != std::string::npos) {
    return config.blame("upload_url", "takes no query for an S3 store");
  }
  // libcurl would take an empty region from the host's name, and sign for another service.
  if (config.s3_region.empty() || config.s3_region.find(':') != std::string::npos) {
    return config.blame("s3_region", "must be a region's name, such as us-east-1");
  }
  return UploadReceiver{
      *url, "", S3Key{config.s3_access_key_id, config.s3_secret_access_key, config.s3_region},
      config.s3_session_token};
}

MaybeError reread_secret_files(Config& config, std::span<const std::string_view> keys) {
  for (const std::string_view key : keys) {
    const std::string file_key = std::string(key) + "_file";
    const auto file = config.secret_files.find(file_key);
    if (file == config.secret_files.end()) continue;
    const Setting& setting = *std::ranges::find(setting_table(), file_key, &Setting::key);
    if (const Setting::Cause cause = setting.assign(config, file->second.string())) {
      return config.blame(key, *cause);
    }
  }
  return std::nullopt;
}

}  // namespace pitwall

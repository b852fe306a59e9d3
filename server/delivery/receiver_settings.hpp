#pragma once

#include <array>
#include <span>

#include "server/config/config.hpp"
#include "server/transport/http_client.hpp"

// Where deliveries go and what vouches for them. Each error names the setting at fault.
namespace pitwall {

struct WebhookReceiver {
  static constexpr auto settings =
      std::to_array<std::string_view>({"webhook_url", "webhook_secret"});
  static Result<WebhookReceiver> from(const Config& config);

  Url url;
  std::vector<Bytes> keys;
};

struct UploadReceiver {
  static constexpr auto settings =
      std::to_array<std::string_view>({"upload_url", "upload_token", "s3_access_key_id",
                                       "s3_secret_access_key", "s3_session_token"});
  static Result<UploadReceiver> from(const Config& config);

  Url url;
  std::string token;
  std::optional<S3Key> s3_key;
  std::string session_token;  ///< Empty unless that key is temporary.
};

/// Reads again each of those settings that came from a `KEY_file`.
MaybeError reread_secret_files(Config& config, std::span<const std::string_view> keys);

/// A receiver as its files say now, since credentials expire and are rotated under a server that
/// runs. Use it from one thread.
template <class Receiver>
class CurrentReceiver {
 public:
  CurrentReceiver(Config config, Receiver first, Log log)
      : config_(std::move(config)), last_good_(std::move(first)), log_(std::move(log)) {}

  /// While a file is missing or half written, the last that was good.
  const Receiver& read() {
    const MaybeError error = reread_secret_files(config_, Receiver::settings);
    const Result<Receiver> receiver = error ? Result<Receiver>(*error) : Receiver::from(config_);
    if (receiver) {
      last_good_ = *receiver;
    } else if (!failing_) {
      log_.warn("keeping the credentials that were read last: " + receiver.error().message());
    }
    failing_ = !receiver;
    return last_good_;
  }

 private:
  Config config_;
  Receiver last_good_;
  Log log_;
  bool failing_ = false;
};

}  // namespace pitwall

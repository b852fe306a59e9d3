#include "server/base/url.hpp"
#include "server/config/secrets.hpp"
#include "server/config/settings.hpp"

namespace pitwall {

std::vector<Setting> delivery_settings() {
  return {
      secret_setting("webhook_url", &Config::webhook_url, "Where to POST each match's ending",
                     must_parse<Url::parse_http>),
      secret_setting("webhook_secret", &Config::webhook_secret,
                     "Signs webhooks: whsec_ and base64; several with spaces between",
                     must_parse<parse_webhook_secrets>),
      secret_setting("upload_url", &Config::upload_url,
                     "Each sealed replay is PUT below this URL, as ID.pwr",
                     must_parse<Url::parse_http>),
      secret_setting("upload_token", &Config::upload_token, "A bearer token for uploads"),
      secret_setting("s3_access_key_id", &Config::s3_access_key_id,
                     "Signs uploads for an S3 store"),
      secret_setting("s3_secret_access_key", &Config::s3_secret_access_key, "Its secret key"),
      secret_setting("s3_session_token", &Config::s3_session_token, "For a temporary key"),
      {"s3_region", &Config::s3_region, "NAME", "The bucket's region"},
      {"delivery_ca", &Config::delivery_ca, "FILE",
       "PEM authorities to trust for webhooks and uploads, in place of the system's"},
      {"delivery_retry_s", &Config::delivery_retry_s, "SECONDS",
       "The first pause after a failed webhook or upload; it doubles, up to 300 times this", 0.001,
       3600},
      {"delivery_timeout_s", &Config::delivery_timeout_s, "SECONDS",
       "For one attempt, beside a second for each 100 KB", 0.01, 3600},
      {"delivery_give_up_s", &Config::delivery_give_up_s, "SECONDS",
       "From a match's end until its webhook or upload is abandoned", 0, 365 * day_s},
      {"delivery_wait_s", &Config::delivery_wait_s, "SECONDS",
       "How long a shutdown waits for webhooks and uploads, after the last match", 0, day_s},
  };
}

}  // namespace pitwall

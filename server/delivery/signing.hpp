#pragma once

#include "server/net/http_client.hpp"

namespace pitwall {

/// Adds the three headers of Standard Webhooks, with a signature by each key.
void sign_webhook(OutgoingRequest& request, const std::string& event_id, std::int64_t now_ms,
                  std::span<const Bytes> keys);

struct S3Account {
  std::string access_key_id;
  std::string secret_access_key;
  std::string session_token;  ///< Empty unless the key is temporary.
  std::string region;
};

/// AWS Signature Version 4, over the host, the body and the request's headers. Its URL has no
/// query.
void sign_for_s3(OutgoingRequest& request, const S3Account& account, std::int64_t now_ms);

}  // namespace pitwall

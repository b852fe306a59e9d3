#pragma once

#include "server/transport/http_client.hpp"

namespace pitwall {

/// Adds the three headers of Standard Webhooks, with a signature by each key.
void sign_webhook(OutgoingRequest& request, const std::string& event_id, std::int64_t now_ms,
                  std::span<const Bytes> keys);

/// Gives the request the key, its checksums and the path that a store will check. libcurl signs it
/// as it is sent. Its body is a file, and its URL has no query. `session_token` is empty unless the
/// key is temporary.
MaybeError sign_for_s3(OutgoingRequest& request, const S3Key& key,
                       const std::string& session_token);

}  // namespace pitwall

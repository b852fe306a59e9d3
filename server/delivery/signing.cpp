#include "server/delivery/signing.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>

#include "protocol/sha256.hpp"
#include "server/config/secrets.hpp"

namespace pitwall {
namespace {

std::array<std::uint8_t, 16> md5(std::string_view text) {
  std::array<std::uint8_t, 16> digest{};
  EVP_Q_digest(nullptr, "MD5", nullptr, text.data(), text.size(), digest.data(), nullptr);
  return digest;
}

}  // namespace

void sign_webhook(OutgoingRequest& request, const std::string& event_id, std::int64_t now_ms,
                  std::span<const Bytes> keys) {
  const std::string timestamp = std::to_string(now_ms / 1000);
  const std::string content = fmt::format("{}.{}.{}", event_id, timestamp, request.body);
  std::string signatures;
  for (const Bytes& key : keys) {
    signatures.append(signatures.empty() ? "v1," : " v1,");
    signatures.append(to_base64(hmac_sha256(key, content)));
  }
  request.headers.insert(request.headers.end(), {{"webhook-id", event_id},
                                                 {"webhook-timestamp", timestamp},
                                                 {"webhook-signature", signatures}});
}

// libcurl 7.88 signs the path as it is typed, and does not add the body's hash that S3 asks for.
void sign_for_s3(OutgoingRequest& request, const S3Key& key, const std::string& session_token) {
  request.s3_key = key;
  request.url.target = canonical_path(request.url.target);
  request.headers.emplace_back("x-amz-content-sha256", to_hex(sha256(bytes_in(request.body))));
  // A bucket with Object Lock wants a checksum beside that, and this is the one that all stores
  // know.
  request.headers.emplace_back("Content-MD5", to_base64(md5(request.body)));
  if (!session_token.empty()) request.headers.emplace_back("x-amz-security-token", session_token);
}

}  // namespace pitwall

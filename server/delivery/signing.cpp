#include "server/delivery/signing.hpp"

#include <fmt/chrono.h>

#include <algorithm>
#include <charconv>
#include <map>

#include "protocol/sha256.hpp"
#include "server/content/spelling.hpp"
#include "server/ops/secrets.hpp"

namespace pitwall {
namespace {

/// With exactly the bytes escaped that the signature's rules escape, however it was typed.
std::string canonical_s3_path(std::string_view path) {
  constexpr std::string_view unescaped =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  std::string text;
  for (std::size_t at = 0; at < path.size(); ++at) {
    auto byte = static_cast<unsigned char>(path[at]);
    if (byte == '%' && at + 2 < path.size()) {
      const char* digits = path.data() + at + 1;
      unsigned char escaped = 0;
      if (std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
        byte = escaped;
        at += 2;
      }
    }
    const bool plain = unescaped.find(static_cast<char>(byte)) != std::string_view::npos;
    text += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("%{:02X}", byte);
  }
  return text;
}

std::string hex_digest(std::string_view text) { return to_hex(sha256(bytes_in(text))); }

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

void sign_for_s3(OutgoingRequest& request, const S3Account& account, std::int64_t now_ms) {
  const std::string time = fmt::format("{:%Y%m%dT%H%M%S}Z", fmt::gmtime(now_ms / 1000));
  const std::string date = time.substr(0, 8);
  const std::string body_hash = hex_digest(request.body);
  request.url.target = canonical_s3_path(request.url.target);
  request.headers.emplace_back("x-amz-content-sha256", body_hash);
  request.headers.emplace_back("x-amz-date", time);
  if (!account.session_token.empty()) {
    request.headers.emplace_back("x-amz-security-token", account.session_token);
  }

  std::map<std::string, std::string> covered{{"host", request.url.authority()}};
  for (const auto& [name, value] : request.headers) covered[lower_case(name)] = value;
  std::string lines;
  std::string names;
  for (const auto& [name, value] : covered) {
    lines.append(name).append(":").append(value).append("\n");
    names.append(names.empty() ? "" : ";").append(name);
  }
  const std::string canonical = fmt::format("{}\n{}\n\n{}\n{}\n{}", request.method,
                                            request.url.target, lines, names, body_hash);

  const std::string scope = fmt::format("{}/{}/s3/aws4_request", date, account.region);
  Digest key = hmac_sha256(bytes_in("AWS4" + account.secret_access_key), date);
  for (const char* part : {account.region.c_str(), "s3", "aws4_request"}) {
    key = hmac_sha256(key, part);
  }
  const Digest signature = hmac_sha256(
      key, fmt::format("AWS4-HMAC-SHA256\n{}\n{}\n{}", time, scope, hex_digest(canonical)));
  request.headers.emplace_back(
      "Authorization",
      fmt::format("AWS4-HMAC-SHA256 Credential={}/{},SignedHeaders={},Signature={}",
                  account.access_key_id, scope, names, to_hex(signature)));
}

}  // namespace pitwall

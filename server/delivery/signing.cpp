#include "server/delivery/signing.hpp"

#include <fmt/core.h>
#include <openssl/evp.h>

#include <array>

#include "server/config/secrets.hpp"

namespace pitwall {
namespace {

Result<Bytes> digest_file_body(const FileBody& file, const EVP_MD* algorithm) {
  const std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)> context(EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free);
  if (!context || EVP_DigestInit(context.get(), algorithm) != 1) {
    return Error{"", fmt::format("OpenSSL refuses {}", EVP_MD_get0_name(algorithm))};
  }
  std::array<char, 1 << 16> block{};
  for (std::uint64_t offset = 0; offset < file.size();) {
    const Result<std::span<char>> part = file.read(offset, block);
    if (!part) return part.error();
    EVP_DigestUpdate(context.get(), part->data(), part->size());
    offset += part->size();
  }
  Bytes digest(static_cast<std::size_t>(EVP_MD_get_size(algorithm)));
  EVP_DigestFinal(context.get(), digest.data(), nullptr);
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
MaybeError sign_for_s3(OutgoingRequest& request, const S3Key& key,
                       const std::string& session_token) {
  const Result<Bytes> hash = digest_file_body(*request.file, EVP_sha256());
  if (!hash) return hash.error();
  // A bucket with Object Lock wants a checksum too, and this is the one that all stores know.
  const Result<Bytes> checksum = digest_file_body(*request.file, EVP_md5());
  if (!checksum) return checksum.error();
  request.s3_key = key;
  request.url.target = canonical_path(request.url.target);
  request.headers.emplace_back("x-amz-content-sha256", to_hex(*hash));
  request.headers.emplace_back("Content-MD5", to_base64(*checksum));
  if (!session_token.empty()) request.headers.emplace_back("x-amz-security-token", session_token);
  return std::nullopt;
}

}  // namespace pitwall

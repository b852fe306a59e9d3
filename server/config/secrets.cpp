#include "server/config/secrets.hpp"

#include <sodium.h>

#include <sstream>
#include <stdexcept>

namespace pitwall {
namespace {

void fill_at_random(void* buffer, std::size_t size) {
  if (sodium_init() < 0) throw std::runtime_error("the system has no source of random numbers");
  randombytes_buf(buffer, size);
}

}  // namespace

std::string random_hex(std::size_t bytes) {
  Bytes drawn(bytes);
  fill_at_random(drawn.data(), drawn.size());
  return to_hex(drawn);
}

std::uint32_t random_seed() {
  std::uint32_t seed = 0;
  fill_at_random(&seed, sizeof seed);
  return seed;
}

bool same_secret(std::string_view secret, std::string_view guess) {
  return !secret.empty() && secret.size() == guess.size() &&
         sodium_memcmp(secret.data(), guess.data(), secret.size()) == 0;
}

Digest hmac_sha256(ByteView key, std::string_view message) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, reinterpret_cast<const unsigned char*>(message.data()),
                                message.size());
  Digest mac{};
  crypto_auth_hmacsha256_final(&state, mac.data());
  return mac;
}

Bytes lock_secret(const Digest& key, std::string_view text) {
  Bytes locked(crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES + text.size());
  fill_at_random(locked.data(), crypto_secretbox_NONCEBYTES);
  crypto_secretbox_easy(&locked[crypto_secretbox_NONCEBYTES],
                        reinterpret_cast<const unsigned char*>(text.data()), text.size(),
                        locked.data(), key.data());
  return locked;
}

std::optional<std::string> unlock_secret(const Digest& key, ByteView locked) {
  if (locked.size() < crypto_secretbox_NONCEBYTES + crypto_secretbox_MACBYTES) return std::nullopt;
  const ByteView box = locked.subspan(crypto_secretbox_NONCEBYTES);
  std::string text(box.size() - crypto_secretbox_MACBYTES, '\0');
  const int status = crypto_secretbox_open_easy(reinterpret_cast<unsigned char*>(text.data()),
                                                box.data(), box.size(), locked.data(), key.data());
  return status == 0 ? std::optional(std::move(text)) : std::nullopt;
}

std::string to_base64(ByteView bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), sodium_base64_VARIANT_ORIGINAL), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();
  return text;
}

Result<std::vector<Bytes>> parse_webhook_secrets(std::string_view text) {
  constexpr std::string_view prefix = "whsec_";
  constexpr std::size_t least_bytes = 24;
  constexpr std::size_t most_bytes = 64;
  const Error unfit{"",
                    "must be whsec_ and 24 to 64 random bytes in base64, as from: "
                    "echo whsec_$(openssl rand -base64 32)"};
  std::vector<Bytes> keys;
  std::istringstream words{std::string(text)};
  for (std::string word; words >> word;) {
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
    Bytes& key = keys.emplace_back(most_bytes);
    std::size_t size = 0;
    if (sodium_base642bin(key.data(), key.size(), word.data(), word.size(), "=", &size, nullptr,
                          sodium_base64_VARIANT_ORIGINAL_NO_PADDING) != 0 ||
        size < least_bytes) {
      return unfit;
    }
    key.resize(size);
  }
  return keys;
}

}  // namespace pitwall

#include "protocol/signing.hpp"

#include <sodium/crypto_sign_ed25519.h>
#include <sodium/utils.h>

#include "protocol/little_endian.hpp"
#include "protocol/receipt_format.hpp"

namespace pitwall {

struct SigningKey::Secret {
  std::array<std::uint8_t, crypto_sign_ed25519_SECRETKEYBYTES> bytes{};
  ~Secret() { sodium_memzero(bytes.data(), bytes.size()); }
};

SigningKey::SigningKey(const Seed& seed) {
  const auto secret = std::make_shared<Secret>();
  crypto_sign_ed25519_seed_keypair(public_key_.data(), secret->bytes.data(), seed.data());
  secret_ = secret;
}

Signature SigningKey::sign(ByteView message) const {
  Signature signature{};
  crypto_sign_ed25519_detached(signature.data(), nullptr, message.data(), message.size(),
                               secret_->bytes.data());
  return signature;
}

bool ed25519_verify(const PublicKey& key, ByteView message, const Signature& signature) {
  return crypto_sign_ed25519_verify_detached(signature.data(), message.data(), message.size(),
                                             key.data()) == 0;
}

Bytes sign_receipt(const Receipt& receipt, const SigningKey& key) {
  Bytes bytes = receipt_message(receipt, key.public_key());
  put_all(bytes, key.sign(bytes));
  return bytes;
}

}  // namespace pitwall

#pragma once

#include <memory>

#include "pitwall/protocol/host.hpp"

namespace pitwall {

/// How a key is named: the first 8 bytes of its SHA-256, as 16 hexadecimal digits.
std::string key_id(const PublicKey& key);

/// An Ed25519 secret key. Copies share it, across threads too. Native builds only.
class SigningKey {
 public:
  using Seed = std::array<std::uint8_t, 32>;

  explicit SigningKey(const Seed& seed);

  [[nodiscard]] const PublicKey& public_key() const { return public_key_; }
  [[nodiscard]] Signature sign(ByteView message) const;

 private:
  struct Secret;
  std::shared_ptr<const Secret> secret_;
  PublicKey public_key_{};
};

}  // namespace pitwall

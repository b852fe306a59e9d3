#pragma once

#include <memory>

#include "protocol/host.hpp"

namespace pitwall {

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

#pragma once

#include "server/storage/state_folder.hpp"

namespace pitwall {

class Log;

/// The key that a server signs with, and the signers that it trusts. Thread-safe.
class Keyring {
 public:
  /// Without a `state`, it trusts only `key`.
  explicit Keyring(SigningKey key, std::optional<StateFolder> state = std::nullopt)
      : key_(std::move(key)), state_(std::move(state)) {}

  /// Signs with the key in `key_file`, or with the user's own if that is empty, and makes it if it
  /// is missing. First it moves a secret key of this user's out of the folder `replays`.
  static Result<Keyring> open(const std::filesystem::path& key_file,
                              const std::filesystem::path& replays, const Log& log);

  [[nodiscard]] const SigningKey& key() const { return key_; }

  /// The state folder's. Where that cannot keep one, it is derived from `key()`, which lasts too.
  [[nodiscard]] std::string ticket_key(const Log& log) const;

  // These two read the disk each time, so that a key is trusted, or no longer, without a restart.

  [[nodiscard]] Result<std::vector<PublicKey>> trusted_keys() const;
  /// Whether there is a signer, and each is trusted. While the list cannot be read, only `key()`
  /// is.
  [[nodiscard]] bool trusts(std::span<const PublicKey> signers) const;

 private:
  SigningKey key_;
  std::optional<StateFolder> state_;
};

}  // namespace pitwall

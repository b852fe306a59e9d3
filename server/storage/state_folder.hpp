#pragma once

#include "server/storage/disk.hpp"
#include "server/storage/keys.hpp"

namespace pitwall {

/// Where a user's keys are kept, apart from the replays that people share and back up. Each error's
/// `field` is a path.
class StateFolder {
 public:
  explicit StateFolder(std::filesystem::path root) : root_(std::move(root)) {}
  /// `$XDG_STATE_HOME/pitwall`, or `~/.local/state/pitwall`. A user with no home has none.
  static Result<StateFolder> of_user();

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path signing_key_file() const { return root_ / "signing.key"; }
  [[nodiscard]] std::filesystem::path trusted_keys_file() const { return root_ / "trusted_keys"; }

  /// The public half of the signing key, and the keys that are listed. Either file may be missing.
  [[nodiscard]] Result<std::vector<PublicKey>> trusted_keys() const;

  // Each of these makes the folder if it is missing, and takes turns with other processes.

  /// The signing key, which it makes if there is none.
  [[nodiscard]] Result<SigningKey> own_key() const;
  /// The secret behind all tickets, which it makes if there is none.
  [[nodiscard]] Result<std::string> ticket_key() const;
  /// Lists the key, unless it is listed.
  [[nodiscard]] MaybeError trust(const PublicKey& key) const;
  /// Stores the secret key that `text` holds: as the signing key if there is none, and else under
  /// a name of its own. Gives the file.
  [[nodiscard]] Result<std::filesystem::path> adopt(const PublicKey& key,
                                                    std::string_view text) const;

 private:
  [[nodiscard]] Result<Descriptor> lock() const;
  [[nodiscard]] Result<std::vector<PublicKey>> listed_keys() const;

  std::filesystem::path root_;
};

/// `trusted_keys()` of the user's state folder, or none if the user has no such folder.
Result<std::vector<PublicKey>> keys_trusted_by_user();

}  // namespace pitwall

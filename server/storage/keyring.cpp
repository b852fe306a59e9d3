#include "server/storage/keyring.hpp"

#include <fmt/core.h>

#include "pitwall/client/verifier.hpp"
#include "protocol/sha256.hpp"
#include "server/base/log.hpp"
#include "server/storage/key_migration.hpp"

namespace pitwall {
namespace {

Result<SigningKey> load_or_make_given_key(const std::filesystem::path& file) {
  std::error_code ignored;
  if (exists(file, ignored)) return load_signing_key(file);
  Result<SigningKey> made = make_signing_key(file);
  // Another server may have made it in the meantime.
  return made || !exists(file, ignored) ? made : load_signing_key(file);
}

Result<SigningKey> choose_key(const std::filesystem::path& key_file,
                              const Result<StateFolder>& state) {
  if (!key_file.empty()) return load_or_make_given_key(key_file);
  return state ? state->own_key() : state.error();
}

}  // namespace

Result<Keyring> Keyring::open(const std::filesystem::path& key_file,
                              const std::filesystem::path& replays, const Log& log) {
  const Result<StateFolder> state = StateFolder::of_user();
  if (MaybeError error = move_key_out_of(replays, key_file, state, log)) return *std::move(error);
  const Result<SigningKey> key = choose_key(key_file, state);
  if (!key) return key.error();
  const PublicKey& public_key = key->public_key();
  log.info(fmt::format("signing with key {} from {}, whose public half is {}", key_id(public_key),
                       (key_file.empty() ? state->signing_key_file() : key_file).string(),
                       to_hex(public_key)));
  if (!state) return Keyring(*key);
  if (const auto trusted = state->trusted_keys(); !trusted) return trusted.error();
  // So that its replays stay trusted when the key is rotated. A key from a read-only Secret needs
  // no folder that can be written.
  if (const MaybeError error = state->trust(public_key)) {
    log.warn("cannot add the signing key to the trusted keys: " + error->message());
  }
  return Keyring(*key, *state);
}

std::string Keyring::ticket_key(const Log& log) const {
  const Result<std::string> kept =
      state_ ? state_->ticket_key() : Error{"", "there is no state folder"};
  if (kept) return *kept;
  log.info("the key of tickets is derived from the signing key: " + kept.error().message());
  constexpr std::string_view purpose = "pitwall tickets";
  return to_hex(sha256(key_.sign(Bytes(purpose.begin(), purpose.end()))));
}

Result<std::vector<PublicKey>> Keyring::trusted_keys() const {
  Result<std::vector<PublicKey>> keys = state_ ? state_->trusted_keys() : std::vector<PublicKey>();
  if (keys) keys->push_back(key_.public_key());
  return keys;
}

bool Keyring::trusts(std::span<const PublicKey> signers) const {
  if (signed_only_by(signers, {&key_.public_key(), 1})) return true;
  const Result<std::vector<PublicKey>> keys = trusted_keys();
  return keys && signed_only_by(signers, *keys);
}

}  // namespace pitwall

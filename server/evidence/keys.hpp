#pragma once

#include <filesystem>

#include "pitwall/sim/result.hpp"
#include "protocol/signing.hpp"

// Ed25519 keys in the PEM files that OpenSSL reads and writes. Each error's `field` is the file.
namespace pitwall {

/// Writes a new key that only its owner can read, and its public half beside it. It never writes
/// over a key.
Result<SigningKey> make_signing_key(const std::filesystem::path& file);
Result<SigningKey> load_signing_key(const std::filesystem::path& file);

std::filesystem::path public_key_path(const std::filesystem::path& key_file);
std::string public_key_pem(const PublicKey& key);

/// `argument` is a key in hexadecimal, or a file of public keys, each as PEM or in hexadecimal.
Result<std::vector<PublicKey>> load_public_keys(const std::string& argument);

}  // namespace pitwall

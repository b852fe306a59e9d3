#pragma once

#include <filesystem>

#include "pitwall/sim/result.hpp"
#include "protocol/signing.hpp"

// Ed25519 keys in the PEM files that OpenSSL reads and writes. Each error's `field` is the file.
namespace pitwall {

inline constexpr std::size_t max_key_file_bytes = 1 << 20;

/// Writes a new key that only its owner can read, and its public half beside it. It never writes
/// over a key.
Result<SigningKey> make_signing_key(const std::filesystem::path& file);
Result<SigningKey> load_signing_key(const std::filesystem::path& file);
/// `text` is what `file` holds.
Result<SigningKey> parse_signing_key(const std::filesystem::path& file, std::string_view text);
/// As `make_signing_key`, with the key that `text` holds.
Result<SigningKey> store_signing_key(const std::filesystem::path& file, std::string_view text);

/// The 64 random hexadecimal digits in a file that only its owner can read.
Result<std::string> load_or_make_secret(const std::filesystem::path& file);

std::filesystem::path public_key_path(const std::filesystem::path& key_file);
std::string public_key_pem(const PublicKey& key);

/// A line of a file of public keys, without its line break.
std::string public_key_line(const PublicKey& key);

/// Each key is PEM, hexadecimal or an answer of `GET /v1/key`, and `#` begins a comment. The file
/// may hold none.
Result<std::vector<PublicKey>> read_public_key_file(const std::filesystem::path& file);
/// `argument` is a key in hexadecimal, that answer, or such a file with one key at least.
Result<std::vector<PublicKey>> load_public_keys(const std::string& argument);

}  // namespace pitwall

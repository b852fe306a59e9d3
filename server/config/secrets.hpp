#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/result.hpp"

namespace pitwall {

/// From the system's generator, two digits a byte.
std::string random_hex(std::size_t bytes);
std::uint32_t random_seed();

/// Takes the same time wherever they differ. An empty secret matches nothing.
bool same_secret(std::string_view secret, std::string_view guess);

Digest hmac_sha256(ByteView key, std::string_view message);
/// Encrypts and authenticates. Each call gives other bytes.
Bytes lock_secret(const Digest& key, std::string_view text);
/// Empty unless that key locked it.
std::optional<std::string> unlock_secret(const Digest& key, ByteView locked);
std::string to_base64(ByteView bytes);

/// The keys in `whsec_BASE64 ...`, as Standard Webhooks writes them. An error leaves the text out.
Result<std::vector<Bytes>> parse_webhook_secrets(std::string_view text);

}  // namespace pitwall

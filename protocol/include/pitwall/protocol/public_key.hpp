#pragma once

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// Ed25519.
using PublicKey = std::array<std::uint8_t, 32>;

/// How a key is named: the first 8 bytes of its SHA-256, as 16 hexadecimal digits.
std::string key_id(const PublicKey& key);

}  // namespace pitwall

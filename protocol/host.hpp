#pragma once

#include "pitwall/protocol/public_key.hpp"

// What reading a replay needs from its host. Native builds take both from libzstd and libsodium; a
// target without them, such as WebAssembly, links definitions of its own.
namespace pitwall {

using Signature = std::array<std::uint8_t, 64>;

/// Unpacks one Zstandard frame, which has no dictionary. False unless it fills `out` exactly.
bool zstd_decompress(ByteView packed, std::span<std::uint8_t> out);

/// Ed25519, as in RFC 8032. A sound replay needs one call for each key that signed it.
bool ed25519_verify(const PublicKey& key, ByteView message, const Signature& signature);

}  // namespace pitwall

#pragma once

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// SipHash-2-4, a keyed hash made for short packets. It is ours because WebAssembly has no
/// libsodium.
std::uint64_t siphash(std::span<const std::uint8_t, 16> key, ByteView bytes);

}  // namespace pitwall

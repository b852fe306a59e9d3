#pragma once

#include <cstdint>
#include <span>

namespace pitwall {

/// Spots a desync. It is not cryptographic.
std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes);

}  // namespace pitwall

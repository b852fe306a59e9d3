#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace pitwall {

using Bytes = std::vector<std::uint8_t>;
using ByteView = std::span<const std::uint8_t>;
using Digest = std::array<std::uint8_t, 32>;

/// Lower case, two digits a byte.
std::string to_hex(ByteView bytes);
/// A state hash as everybody prints it: 16 hexadecimal digits.
std::string hash_to_hex(std::uint64_t hash);

}  // namespace pitwall

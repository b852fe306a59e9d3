#include "sim/math/hash.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace pitwall {

std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes) {
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace pitwall

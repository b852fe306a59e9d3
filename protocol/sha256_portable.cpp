// SHA-256 as FIPS 180-4 gives it, for targets that have no libsodium.
#include <bit>

#include "protocol/sha256.hpp"

namespace pitwall {
namespace {

/// The first 32 bits after the point in the `degree`th root of each of the first primes.
template <std::size_t Count>
constexpr std::array<std::uint32_t, Count> roots_of_primes(int degree) {
  using Wide = __uint128_t;
  std::array<std::uint32_t, Count> words{};
  std::uint32_t prime = 1;
  for (std::uint32_t& word : words) {
    for (std::uint32_t divisor = 0; divisor != prime;) {
      ++prime;
      for (divisor = 2; prime % divisor != 0;) ++divisor;
    }
    Wide root = 0;
    for (Wide bit = Wide{1} << 35; bit != 0; bit >>= 1) {
      Wide power = 1;
      for (int i = 0; i < degree; ++i) power *= root | bit;
      if (power <= Wide{prime} << (32 * degree)) root |= bit;
    }
    word = static_cast<std::uint32_t>(root);
  }
  return words;
}

constexpr auto initial_words = roots_of_primes<8>(2);
constexpr auto round_words = roots_of_primes<64>(3);

class Sha256 {
 public:
  void add(std::uint8_t byte) {
    std::uint32_t& word = schedule_[size_ % 64 / 4];
    word = word << 8 | byte;
    if (++size_ % 64 == 0) compress();
  }

  Digest finish() {
    const std::uint64_t bits = 8 * size_;
    add(0x80);
    while (size_ % 64 != 56) add(0);
    for (int shift = 56; shift >= 0; shift -= 8) add(static_cast<std::uint8_t>(bits >> shift));
    Digest digest{};
    for (std::size_t i = 0; i < digest.size(); ++i) {
      digest[i] = static_cast<std::uint8_t>(words_[i / 4] >> (24 - 8 * (i % 4)));
    }
    return digest;
  }

 private:
  void compress() {
    using std::rotr;
    for (std::size_t t = 16; t < 64; ++t) {
      const std::uint32_t x = schedule_[t - 15];
      const std::uint32_t y = schedule_[t - 2];
      schedule_[t] = schedule_[t - 16] + (rotr(x, 7) ^ rotr(x, 18) ^ x >> 3) + schedule_[t - 7] +
                     (rotr(y, 17) ^ rotr(y, 19) ^ y >> 10);
    }
    std::array<std::uint32_t, 8> work = words_;
    for (std::size_t t = 0; t < 64; ++t) {
      const auto [a, b, c, d, e, f, g, h] = work;
      const std::uint32_t first = h + (rotr(e, 6) ^ rotr(e, 11) ^ rotr(e, 25)) +
                                  ((e & f) ^ (~e & g)) + round_words[t] + schedule_[t];
      const std::uint32_t second =
          (rotr(a, 2) ^ rotr(a, 13) ^ rotr(a, 22)) + ((a & b) ^ (a & c) ^ (b & c));
      work = {first + second, a, b, c, d + first, e, f, g};
    }
    for (std::size_t i = 0; i < work.size(); ++i) words_[i] += work[i];
  }

  std::array<std::uint32_t, 8> words_ = initial_words;
  std::array<std::uint32_t, 64> schedule_{};
  std::uint64_t size_ = 0;
};

}  // namespace

Digest sha256(ByteView first, ByteView second) {
  Sha256 hash;
  for (const ByteView part : {first, second}) {
    for (const std::uint8_t byte : part) hash.add(byte);
  }
  return hash.finish();
}

}  // namespace pitwall

// Random bytes seldom make an input that is well formed and yet extreme. So half of all mutations
// only swap one number for another.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <random>
#include <span>
#include <string>

#include "sim/math/number_text.hpp"

namespace {

double odd_number(double old, std::mt19937& random) {
  constexpr std::array edges{0.0, 5e-324, 1e-300, 1e-40, 1e-12, 1e-9, 1e-6, 1e-4, 1e-3,
                             1.0, 90.0,   1e3,    1e4,   1e6,   1e8,  1e12, 1e39, 1e308};
  constexpr std::array factors{-1.0, 1e-3, 0.1, 0.5, 2.0, 10.0, 1e3};
  if (random() % 2 == 0) return old * factors[random() % factors.size()];
  return edges[random() % edges.size()] * (random() % 4 == 0 ? -1 : 1);
}

bool swap_stored_number(std::span<std::uint8_t> bytes, std::mt19937& random) {
  for (std::size_t at = random() % bytes.size(); at + sizeof(double) <= bytes.size(); ++at) {
    double value = 0;
    std::memcpy(&value, &bytes[at], sizeof value);
    if (!(std::abs(value) > 1e-5 && std::abs(value) < 1e5)) continue;
    value = random() % 20 == 0 ? std::nan("") : odd_number(value, random);
    std::memcpy(&bytes[at], &value, sizeof value);
    return true;
  }
  return false;
}

bool swap_written_number(std::string& text, std::mt19937& random) {
  const std::size_t digit = text.find_first_of("0123456789", random() % text.size());
  if (digit == std::string::npos) return false;
  const char* const letters = "0123456789.e+-";
  const std::size_t begin = text.find_last_not_of(letters, digit) + 1;
  const std::size_t end = text.find_first_not_of(letters, digit);
  const double old = std::strtod(&text[begin], nullptr);
  text.replace(begin, end - begin, pitwall::number_text(odd_number(old, random)));
  return true;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t room);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size,
                                               std::size_t room, unsigned seed) {
  std::mt19937 random(seed);
  if (size == 0 || random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, room);
  const bool is_text = std::memchr(bytes, 0, size) == nullptr;
  if (is_text) {
    std::string text(bytes, bytes + size);
    if (swap_written_number(text, random) && text.size() <= room) {
      std::ranges::copy(text, bytes);
      return text.size();
    }
  } else if (swap_stored_number({bytes, size}, random)) {
    return size;
  }
  return LLVMFuzzerMutate(bytes, size, room);
}
// NOLINTEND(readability-identifier-naming)

#include "server/ops/secrets.hpp"

#include <sodium.h>

#include <stdexcept>

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {
namespace {

void fill_at_random(void* buffer, std::size_t size) {
  if (sodium_init() < 0) throw std::runtime_error("the system has no source of random numbers");
  randombytes_buf(buffer, size);
}

}  // namespace

std::string random_hex(std::size_t bytes) {
  Bytes drawn(bytes);
  fill_at_random(drawn.data(), drawn.size());
  return to_hex(drawn);
}

std::uint32_t random_seed() {
  std::uint32_t seed = 0;
  fill_at_random(&seed, sizeof seed);
  return seed;
}

bool same_secret(std::string_view secret, std::string_view guess) {
  return !secret.empty() && secret.size() == guess.size() &&
         sodium_memcmp(secret.data(), guess.data(), secret.size()) == 0;
}

}  // namespace pitwall

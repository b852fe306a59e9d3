// In WebAssembly, the page decompresses and checks signatures.
#include "protocol/host.hpp"

#ifdef __wasm__
#define PITWALL_IMPORT(name) extern "C" __attribute__((import_module("pitwall"), import_name(name)))

PITWALL_IMPORT("zstd_decompress")
bool host_decompress(const void* packed, std::size_t packed_size, void* out, std::size_t size);
PITWALL_IMPORT("ed25519_verify")
bool host_verify(const void* key, const void* message, std::size_t size, const void* signature);

namespace pitwall {

bool zstd_decompress(ByteView packed, std::span<std::uint8_t> out) {
  return host_decompress(packed.data(), packed.size(), out.data(), out.size());
}

bool ed25519_verify(const PublicKey& key, ByteView message, const Signature& signature) {
  return host_verify(key.data(), message.data(), message.size(), signature.data());
}

}  // namespace pitwall
#endif

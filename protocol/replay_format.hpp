#pragma once

#include "protocol/little_endian.hpp"
#include "protocol/replay_file.hpp"

// file  = "PWREPLAY" version:u32 ~version:u32 block*
// block = size:u32 ~size:u32 body link[8] signature[64]?     size covers all after ~size
// body  = 0 record | 1 record_size:u32 zstd(record) | 2 public_key[32]
// link  = SHA-256(previous link, the file's bytes since that was stored)
// The complements tell a changed number from a later version or a file that was cut off. A link
// covers the signature before it, so one signature vouches for every earlier byte.
namespace pitwall::replay_format {

inline constexpr std::string_view magic = "PWREPLAY";
inline constexpr std::size_t guarded_size = 8;
inline constexpr std::size_t preamble_size = magic.size() + guarded_size;
/// Enough to find where a file was changed. A signature is of all 32 bytes.
inline constexpr std::size_t stored_link_size = 8;

enum class Body : std::uint8_t { plain, compressed, key };

inline constexpr std::size_t max_record_bytes = max_content_bytes + 4096;
inline constexpr std::size_t max_block_bytes = max_record_bytes + 128;
/// So that a small file cannot unpack into a huge one. A record that shrinks more is stored plain.
inline constexpr std::size_t max_expansion = 64;
inline constexpr std::size_t max_signers = 8;

inline Bytes signed_message(const Digest& link) {
  Bytes message;
  put_all(message, magic);
  put_all(message, link);
  return message;
}

Bytes preamble();
Bytes plain_body(ByteView record);
/// Appends a block up to its signature, and gives its link. `unlinked` is what the file has after
/// the `previous` link.
Digest put_linked(Bytes& out, ByteView body, const Digest& previous, ByteView unlinked,
                  bool is_signed);

Bytes encode_record(const ReplayRecord& record);
std::optional<ReplayRecord> decode_record(ByteView bytes);
/// Every field, in the one way that checks and receipts encode it.
void put_input(Bytes& out, const RecordedInput& recorded);

/// A whole file, neither compressed nor signed, which every target can write.
Bytes encode_plain(std::span<const ReplayRecord> records);

}  // namespace pitwall::replay_format

#include <zstd.h>

#include "protocol/replay_format.hpp"

namespace pitwall {
namespace {

Bytes body_of(const ReplayRecord& record) {
  using namespace replay_format;
  // The quickest level that still codes literals: a huge track must not hold up other journals.
  constexpr int level = 1;
  const Bytes plain = encode_record(record);
  Bytes body;
  put(body, Body::compressed);
  put(body, static_cast<std::uint32_t>(plain.size()));
  const std::size_t head = body.size();
  body.resize(plain.size());
  const std::size_t packed =
      ZSTD_compress(&body[head], body.size() - head, plain.data(), plain.size(), level);
  if (ZSTD_isError(packed) == 0 && plain.size() / max_expansion <= packed) {
    body.resize(head + packed);
    return body;
  }
  return plain_body(plain);
}

}  // namespace

bool zstd_decompress(ByteView packed, std::span<std::uint8_t> out) {
  return ZSTD_decompress(out.data(), out.size(), packed.data(), packed.size()) == out.size();
}

ReplayWriter::ReplayWriter(SigningKey key, ByteView file, const ReplayReader::SoundPart& sound)
    : key_(std::move(key)),
      link_(sound.link),
      key_is_named_(!sound.signers.empty() && sound.signers.back() == key_->public_key()) {
  put_all(unlinked_, file.first(sound.size).last(sound.tail));
}

Bytes ReplayWriter::write(std::span<const ReplayRecord> records) {
  Bytes bytes;
  if (!link_) {
    bytes = replay_format::preamble();
    link_ = Digest{};
    unlinked_ = bytes;
  }
  if (key_ && !key_is_named_) {
    Bytes body;
    put(body, replay_format::Body::key);
    put_all(body, key_->public_key());
    append_block(bytes, body);
    key_is_named_ = true;
  }
  for (const ReplayRecord& record : records) append_block(bytes, body_of(record));
  return bytes;
}

void ReplayWriter::append_block(Bytes& out, ByteView body) {
  using namespace replay_format;
  link_ = put_linked(out, body, *link_, unlinked_, key_.has_value());
  unlinked_.clear();
  if (key_) put_all(unlinked_, key_->sign(signed_message(*link_)));
  put_all(out, unlinked_);
}

}  // namespace pitwall

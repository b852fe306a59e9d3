// The part of writing a replay that needs neither libzstd nor libsodium.
#include "protocol/replay_format.hpp"
#include "protocol/sha256.hpp"

namespace pitwall {
namespace {

void put_guarded(Bytes& out, std::size_t value) {
  put(out, static_cast<std::uint32_t>(value));
  put(out, ~static_cast<std::uint32_t>(value));
}

}  // namespace

Bytes replay_format::preamble() {
  Bytes bytes;
  put_all(bytes, magic);
  put_guarded(bytes, replay_format_version);
  return bytes;
}

Bytes replay_format::plain_body(ByteView record) {
  Bytes body;
  put(body, Body::plain);
  put_all(body, record);
  return body;
}

Digest replay_format::put_linked(Bytes& out, ByteView body, const Digest& previous,
                                 ByteView unlinked, bool is_signed) {
  const std::size_t start = out.size();
  put_guarded(out, body.size() + stored_link_size + (is_signed ? sizeof(Signature) : 0));
  put_all(out, body);
  Bytes before(previous.begin(), previous.end());
  put_all(before, unlinked);
  const Digest link = sha256(before, ByteView(out).subspan(start));
  put_all(out, ByteView(link).first(stored_link_size));
  return link;
}

Bytes replay_format::encode_plain(std::span<const ReplayRecord> records) {
  Bytes file = preamble();
  Bytes unlinked = file;
  Digest link{};
  for (const ReplayRecord& record : records) {
    link = put_linked(file, plain_body(encode_record(record)), link, unlinked, false);
    unlinked.clear();
  }
  return file;
}

}  // namespace pitwall

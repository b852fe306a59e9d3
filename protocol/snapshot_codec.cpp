#include "pitwall/protocol/snapshot_codec.hpp"

#include <snapshot_generated.h>

#include <algorithm>

#include "protocol/common_codec.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t snapshot_format_version = 1;

}  // namespace

Bytes encode_snapshot(const Snapshot& snapshot) {
  flat::Builder out;
  const auto constants = flat::pack(out, snapshot.constants);
  const auto config = out.CreateVector(snapshot.config);
  const auto state = out.CreateVector(snapshot.state);
  wire::FinishSnapshotBuffer(
      out, wire::CreateSnapshot(out, snapshot_format_version, snapshot.physics_version, constants,
                                config, state));
  Bytes bytes = out.bytes();
  const Digest checksum = sha256(bytes);
  bytes.insert(bytes.end(), checksum.begin(), checksum.end());
  return bytes;
}

bool looks_like_snapshot(ByteView bytes) {
  return bytes.size() >= 8 && wire::SnapshotBufferHasIdentifier(bytes.data());
}

Result<Snapshot> decode_snapshot(ByteView bytes) {
  if (!looks_like_snapshot(bytes)) return Error{"", "not a Pitwall snapshot"};
  const ByteView body = bytes.first(bytes.size() - std::min(bytes.size(), sizeof(Digest)));
  if (!std::ranges::equal(sha256(body), bytes.subspan(body.size()))) {
    return Error{"checksum", "does not match: the snapshot is cut off or damaged"};
  }
  const Error malformed{"", "the snapshot is malformed"};
  flat::Unpacker in(body);
  const auto* root = in.root<wire::Snapshot>(wire::SnapshotIdentifier());
  if (root == nullptr) return malformed;
  if (root->format_version() != snapshot_format_version) {
    return Error{"format_version", "the snapshot has " + std::to_string(root->format_version()) +
                                       ", this build reads " +
                                       std::to_string(snapshot_format_version)};
  }
  Snapshot snapshot{root->physics_version(), flat::unpack(in, root->constants()),
                    in.numbers(root->config()), in.numbers(root->state())};
  if (!in.ok()) return malformed;
  return snapshot;
}

}  // namespace pitwall

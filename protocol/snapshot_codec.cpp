#include "pitwall/protocol/snapshot_codec.hpp"

#include <snapshot_generated.h>

#include <algorithm>
#include <bit>

#include "protocol/common_codec.hpp"
#include "protocol/sha256.hpp"
#include "protocol/snapshot_format.hpp"

namespace pitwall {
namespace {

constexpr std::uint32_t snapshot_format_version = 1;

/// A legend that is not empty must account for exactly the bytes of the state.
StateLegend unpack_legend(flat::Unpacker& in, const wire::Snapshot& root) {
  using Field = StateLegend::Field;
  StateLegend legend;
  legend.fields = in.tables(root.fields(), [&](const wire::StateField& packed) {
    Field field{in.text(packed.name()), in.choice<Field::Kind>(packed.kind()), packed.width(),
                packed.count()};
    const int least_width = field.kind == Field::Kind::real ? 4 : 1;
    in.require(std::has_single_bit(field.width) && field.width >= least_width && field.width <= 8);
    return field;
  });
  std::uint64_t size = 0;
  legend.owners = in.tables(root.owners(), [&](const wire::StateOwner& packed) {
    StateLegend::Owner owner{in.text(packed.name()), packed.is_body(), in.numbers(packed.fields())};
    for (const std::size_t index : owner.fields) {
      in.require(index < legend.fields.size());
      if (in.ok()) size += std::uint64_t{legend.fields[index].width} * legend.fields[index].count;
    }
    return owner;
  });
  in.require(legend.owners.empty() || size == root.state()->size());
  return legend;
}

}  // namespace

Bytes encode_snapshot(const Snapshot& snapshot) {
  flat::Builder out;
  const auto constants = flat::pack(out, snapshot.constants);
  const auto config = out.CreateVector(snapshot.config);
  const auto state = out.CreateVector(snapshot.state);
  const auto fields = out.tables(snapshot.legend.fields, [&](const StateLegend::Field& field) {
    return wire::CreateStateField(out, out.CreateString(field.name),
                                  static_cast<wire::NumberKind>(field.kind), field.width,
                                  field.count);
  });
  const auto owners = out.tables(snapshot.legend.owners, [&](const StateLegend::Owner& owner) {
    const auto name = out.CreateString(owner.name);
    return wire::CreateStateOwner(out, name, owner.is_body, out.CreateVector(owner.fields));
  });
  wire::FinishSnapshotBuffer(
      out, wire::CreateSnapshot(out, snapshot_format_version, snapshot.physics_version, constants,
                                config, state, fields, owners));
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
  snapshot.legend = unpack_legend(in, *root);
  if (!in.ok()) return malformed;
  return snapshot;
}

}  // namespace pitwall

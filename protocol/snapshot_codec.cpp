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

std::vector<OfferedConstant> unpack_constants(flat::Unpacker& in, const wire::Snapshot& root) {
  std::vector<OfferedConstant> constants = flat::unpack(in, root.constants());
  const std::string text = in.text(root.constant_names());
  std::string_view names = text;
  for (const double value : in.numbers(root.constant_values())) {
    const std::size_t end = names.find('\n');
    in.require(end != std::string_view::npos);
    if (!in.ok()) break;
    constants.push_back({std::string(names.substr(0, end)), value});
    names.remove_prefix(end + 1);
  }
  in.require(names.empty());
  return constants;
}

}  // namespace

Bytes encode_snapshot(const Snapshot& snapshot) {
  flat::Builder out;
  std::string names;
  std::vector<double> values;
  values.reserve(snapshot.constants.size());
  for (const OfferedConstant& constant : snapshot.constants) {
    names.append(constant.name).push_back('\n');
    values.push_back(constant.value);
  }
  const auto no_constants = flat::pack(out, std::vector<OfferedConstant>{});
  const auto constant_names = out.CreateString(names);
  const auto constant_values = out.CreateVector(values);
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
      out,
      wire::CreateSnapshot(out, snapshot_format_version, snapshot.physics_version, no_constants,
                           config, state, fields, owners, constant_names, constant_values));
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
  Snapshot snapshot{root->physics_version(), unpack_constants(in, *root),
                    in.numbers(root->config()), in.numbers(root->state())};
  snapshot.legend = unpack_legend(in, *root);
  if (!in.ok()) return malformed;
  return snapshot;
}

}  // namespace pitwall

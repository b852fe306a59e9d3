#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "pitwall/sim/constants.hpp"
#include "pitwall/sim/result.hpp"

namespace pitwall {

/// One immutable setting of a world: its config, a content hash, or a piece of its topology.
struct ConfigField {
  enum class Kind { integer, real, hash };
  std::string name;
  Kind kind = Kind::integer;
  std::uint64_t bits = 0;

  /// The exact value, for messages.
  [[nodiscard]] std::string text() const;
};

struct Snapshot {
  std::uint32_t physics_version = 0;
  std::vector<OfferedConstant> constants;
  /// The bits of each `ConfigField`, in order. A count always comes before what it counts, so the
  /// first difference can be named from the restoring side's list.
  std::vector<std::uint64_t> config;
  /// All that the next step reads. Little-endian.
  std::vector<std::uint8_t> state;
};

/// A snapshot of this config, with the state left for the caller to fill.
Snapshot empty_snapshot(std::uint32_t physics_version, std::span<const ConfigField> config);

/// Names the first field in which the snapshot's world differs from ours, with both values.
MaybeError check_snapshot_config(const Snapshot& snapshot, std::uint32_t physics_version,
                                 std::span<const ConfigField> config);

/// Spots a desync. It is not cryptographic.
std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes);

}  // namespace pitwall

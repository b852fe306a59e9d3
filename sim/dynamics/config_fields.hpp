#pragma once

#include "pitwall/sim/world.hpp"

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

/// The config, the content hashes and the topology.
std::span<const ConfigField> config_fields(const World& world);

/// All that a snapshot pins: the settings of whatever runs a world, and then the world's own.
struct SnapshotConfig {
  std::span<const ConfigField> runner;
  std::span<const ConfigField> world;

  [[nodiscard]] std::size_t size() const { return runner.size() + world.size(); }
  const ConfigField& operator[](std::size_t i) const {
    return i < runner.size() ? runner[i] : world[i - runner.size()];
  }
};

/// A snapshot of this config, with the state left for the caller to fill.
Snapshot empty_snapshot(std::uint32_t physics_version, const SnapshotConfig& config);

/// Names the first field in which the snapshot's world differs from ours, with both values.
MaybeError check_snapshot_config(const Snapshot& snapshot, std::uint32_t physics_version,
                                 const SnapshotConfig& config);

}  // namespace pitwall

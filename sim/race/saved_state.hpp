#pragma once

#include <cstdint>
#include <vector>

#include "pitwall/sim/world.hpp"
#include "sim/dynamics/config_fields.hpp"
#include "sim/math/bytes.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {

/// Hashes, saves and restores a world together with the state of whatever runs it. A `State` has a
/// static `transfer(io, state)` that lists its fields.
class SavedState {
 public:
  /// `config` is the runner's own settings.
  explicit SavedState(std::vector<ConfigField> config) : config_(std::move(config)) {
    // Four times the state of 8 cars in a brawl, so that a hash need not allocate.
    scratch_.reserve(128 * std::size_t{1024});
  }

  template <class State>
  std::uint64_t hash(const State& state, const World& world) const {
    scratch_.clear();
    write(state, world, scratch_);
    return hash_bytes(scratch_);
  }

  template <class State>
  Snapshot snapshot(const State& state, const World& world) const {
    Snapshot snapshot = empty_snapshot(world.config().physics_version, pinned(world));
    write(state, world, snapshot.state);
    return snapshot;
  }

  template <class State>
  Snapshot labelled_snapshot(const State& state, const World& world) const {
    Snapshot snapshot = empty_snapshot(world.config().physics_version, pinned(world));
    write(state, world, snapshot.state, &snapshot.legend);
    return snapshot;
  }

  /// Changes neither `state` nor `world` unless both can be restored.
  template <class State, class IsValid>
  MaybeError restore(const Snapshot& snapshot, State& state, World& world, IsValid is_valid) const {
    if (auto error =
            check_snapshot_config(snapshot, world.config().physics_version, pinned(world))) {
      return error;
    }
    State restored = state;
    ByteReader reader(snapshot.state);
    State::transfer(reader, restored);
    if (!reader.ok()) return Error{"state", "is cut off, or holds a number that is not finite"};
    if (!is_valid(restored)) return Error{"state", "holds a value that is out of range"};
    if (auto error = world.load_state(reader.rest())) return error;
    state = std::move(restored);
    return std::nullopt;
  }

 private:
  [[nodiscard]] SnapshotConfig pinned(const World& world) const {
    return {config_, config_fields(world)};
  }

  template <class State>
  static void write(const State& state, const World& world, std::vector<std::uint8_t>& out,
                    StateLegend* legend = nullptr) {
    ByteWriter writer(out, legend);
    name_owner(writer, "rules");
    State::transfer(writer, state);
    world.save_state(out, legend);
  }

  std::vector<ConfigField> config_;
  mutable std::vector<std::uint8_t> scratch_;
};

}  // namespace pitwall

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

/// Says what each byte of a state is.
struct StateLegend {
  /// `count` numbers of `width` bytes each.
  struct Field {
    enum class Kind : std::uint8_t { natural, integer, real };
    std::string name;
    Kind kind = Kind::natural;
    std::uint8_t width = 0;
    std::uint8_t count = 0;
    bool operator==(const Field&) const = default;
  };
  /// A body, or something else that has state.
  struct Owner {
    std::string name;
    bool is_body = false;
    std::vector<std::uint16_t> fields;  ///< Indices into the legend's, in the order of the bytes.
  };

  std::vector<Field> fields;
  std::vector<Owner> owners;  ///< In the order of the bytes.
};

struct Snapshot {
  std::uint32_t physics_version = 0;
  std::vector<OfferedConstant> constants;
  /// The bits of each `ConfigField`, in order. A count always comes before what it counts, so the
  /// first difference can be named from the restoring side's list.
  std::vector<std::uint64_t> config;
  /// All that the next step reads. Little-endian.
  std::vector<std::uint8_t> state;
  /// May be empty. A restore does not read it.
  StateLegend legend;
};

/// A snapshot of this config, with the state left for the caller to fill.
Snapshot empty_snapshot(std::uint32_t physics_version, std::span<const ConfigField> config);

/// Names the first field in which the snapshot's world differs from ours, with both values.
MaybeError check_snapshot_config(const Snapshot& snapshot, std::uint32_t physics_version,
                                 std::span<const ConfigField> config);

/// Spots a desync. It is not cryptographic.
std::uint64_t hash_bytes(std::span<const std::uint8_t> bytes);

}  // namespace pitwall

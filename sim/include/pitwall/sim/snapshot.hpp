#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "pitwall/sim/constants.hpp"

namespace pitwall {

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
  /// The bits of each setting that is fixed in its world. A count always comes before what it
  /// counts, so the first difference can be named from the restoring side's list.
  std::vector<std::uint64_t> config;
  /// All that the next step reads. Little-endian.
  std::vector<std::uint8_t> state;
  /// May be empty. A restore does not read it.
  StateLegend legend;
};

}  // namespace pitwall

// Joins each layer's rows into the one table that handshakes, snapshots and replays carry.
#include "pitwall/sim/constants.hpp"

#include <algorithm>
#include <bit>

#include "sim/collision/materials.hpp"
#include "sim/collision/physics_constants.hpp"
#include "sim/current_engine.hpp"
#include "sim/math/number_text.hpp"
#include "sim/offered_constants.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/vehicle/vehicle_constants.hpp"

namespace pitwall {
namespace {

struct MaterialColumn {
  std::string_view suffix;
  double Material::* value;
  std::string_view meaning;
};

constexpr auto material_columns = std::to_array<MaterialColumn>({
    {"_FRICTION", &Material::friction, "Coefficient of friction"},
    {"_RESTITUTION", &Material::restitution, "Coefficient of restitution"},
    {"_ROLLING", &Material::rolling_resistance, "Factor on rolling resistance"},
    {"_DENSITY", &Material::density, "kg/m3"},
});
constexpr std::size_t material_rows = named_materials.size() * material_columns.size();

constexpr auto material_row_names = [] {
  std::array<std::array<char, 40>, material_rows> names{};
  std::size_t row = 0;
  for (const NamedMaterial& entry : named_materials) {
    for (const MaterialColumn& column : material_columns) {
      std::size_t at = 0;
      for (const std::string_view piece : {{"MATERIAL_"}, entry.name, column.suffix}) {
        for (const char c : piece) {
          names[row][at++] = c >= 'a' ? static_cast<char>(c - 'a' + 'A') : c;
        }
      }
      ++row;
    }
  }
  return names;
}();

constexpr auto current_table = [] {
  std::array<PinnedConstant, physics_constants.size() + vehicle_constants.size() +
                                 race_constants.size() + material_rows>
      all{};
  std::size_t at = 0;
  for (const PinnedConstant& row : physics_constants) all[at++] = row;
  for (const PinnedConstant& row : vehicle_constants) all[at++] = row;
  for (const PinnedConstant& row : race_constants) all[at++] = row;
  std::size_t name = 0;
  for (const NamedMaterial& entry : named_materials) {
    for (const MaterialColumn& column : material_columns) {
      all[at++] = {material_row_names[name++].data(), entry.material.*column.value, column.meaning};
    }
  }
  return all;
}();

}  // namespace

std::span<const PinnedConstant> current_constants(std::uint32_t /*physics_version*/) {
  return current_table;
}

std::span<const PinnedConstant> pinned_constants(std::uint32_t physics_version) {
  const Engine* engine = find_engine(physics_version);
  return engine != nullptr ? engine->constants(physics_version) : std::span<const PinnedConstant>();
}

std::vector<OfferedConstant> offer_constants(std::uint32_t physics_version) {
  std::vector<OfferedConstant> offered;
  for (const PinnedConstant& row : pinned_constants(physics_version)) {
    offered.push_back({std::string(row.name), row.value});
  }
  return offered;
}

std::vector<ConstantMismatch> compare_constants(std::uint32_t physics_version,
                                                std::span<const OfferedConstant> offered) {
  const std::span<const PinnedConstant> ours = pinned_constants(physics_version);
  // Every rollback comes this way, and the search below is quadratic.
  const auto same = [](const PinnedConstant& row, const OfferedConstant& other) {
    return row.name == other.name &&
           std::bit_cast<std::uint64_t>(row.value) == std::bit_cast<std::uint64_t>(other.value);
  };
  if (std::ranges::equal(ours, offered, same)) return {};
  std::vector<ConstantMismatch> mismatches;
  for (const PinnedConstant& row : ours) {
    const auto differs = [&](std::string theirs) {
      mismatches.push_back({std::string(row.name), number_text(row.value), std::move(theirs)});
    };
    const auto same_name = [&](const OfferedConstant& other) { return other.name == row.name; };
    const auto found = std::ranges::find_if(offered, same_name);
    if (found == offered.end()) {
      differs("absent");
    } else if (std::any_of(found + 1, offered.end(), same_name)) {
      differs("repeated");
    } else if (!same(row, *found)) {
      differs(number_text(found->value));
    }
  }
  for (const OfferedConstant& theirs : offered) {
    if (std::ranges::find(ours, theirs.name, &PinnedConstant::name) == ours.end()) {
      mismatches.push_back({theirs.name, "absent", number_text(theirs.value)});
    }
  }
  return mismatches;
}

}  // namespace pitwall

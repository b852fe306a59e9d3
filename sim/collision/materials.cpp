#include "sim/collision/materials.hpp"

namespace pitwall {

std::optional<Material> find_material(std::string_view name) {
  for (const NamedMaterial& entry : named_materials) {
    if (entry.name == name) return entry.material;
  }
  return std::nullopt;
}

std::vector<std::string_view> material_names() {
  std::vector<std::string_view> names;
  names.reserve(named_materials.size());
  for (const NamedMaterial& entry : named_materials) names.push_back(entry.name);
  return names;
}

}  // namespace pitwall

#include "server/conformance/released_catalogue.hpp"

#include <v1/server/conformance/catalogue.hpp>
#include <v1/server/conformance/check.hpp>

namespace pitwall {

Result<std::vector<Golden>> load_released_goldens() {
  const auto archived = pitwall_v1::load_goldens(pitwall_v1::GoldenSet::all);
  if (!archived) return Error{archived.error().field, archived.error().cause};
  std::vector<Golden> goldens;
  for (const pitwall_v1::Golden& golden : *archived) {
    goldens.push_back(
        {ReleasedGolden::prefix + golden.name, ReleasedGolden{pitwall_v1::bake_golden(golden)}});
  }
  return goldens;
}

std::vector<std::string> released_golden_lines() {
  std::vector<std::string> lines;
  for (const std::string_view line : pitwall_v1::recorded_golden_lines()) {
    lines.push_back(ReleasedGolden::prefix + std::string(line));
  }
  return lines;
}

}  // namespace pitwall

#include <v1/server/conformance/golden.hpp>

#include "server/conformance/golden.hpp"
#include "sim/released/physics_1_types.hpp"

namespace pitwall {

Result<std::vector<std::string>> play_released_golden(const ReleasedGolden& golden, Simd simd,
                                                      const Workers& workers) {
  using physics_1::convert;
  const auto unbaked = pitwall_v1::unbake_golden(golden.baked);
  if (!unbaked) return convert<Error>(unbaked.error());
  auto lines = pitwall_v1::play_golden(*unbaked, convert<pitwall_v1::Simd>(simd),
                                       convert<pitwall_v1::Workers>(workers));
  if (!lines) return convert<Error>(lines.error());
  for (std::string& line : *lines) line.insert(0, ReleasedGolden::prefix);
  return *std::move(lines);
}

}  // namespace pitwall

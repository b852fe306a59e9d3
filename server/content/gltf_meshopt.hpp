#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "server/content/field.hpp"

namespace pitwall {

inline constexpr std::string_view meshopt_extension = "EXT_meshopt_compression";

/// How a buffer view is packed.
struct MeshoptView {
  enum class Mode : std::uint8_t { attributes, triangles, indices };
  enum class Filter : std::uint8_t { none, octahedral, quaternion, exponential };

  /// Refuses what the extension forbids, on which the library would abort.
  static MeshoptView read(const Field& extension,
                          std::span<const std::vector<std::uint8_t>> buffers);

  [[nodiscard]] std::size_t decoded_bytes() const { return count * stride; }
  /// Empty if the data is damaged.
  [[nodiscard]] std::vector<std::uint8_t> decode(std::span<const std::uint8_t> whole_buffer) const;

  std::size_t buffer = 0;
  std::size_t offset = 0;
  std::size_t length = 0;
  std::size_t count = 0;
  std::size_t stride = 0;
  Mode mode = Mode::attributes;
  Filter filter = Filter::none;
};

}  // namespace pitwall

#pragma once

#include <map>

#include "pitwall/protocol/art.hpp"
#include "server/content/field.hpp"
#include "server/content/gltf_accessor.hpp"

namespace pitwall {

/// Which of a primitive's UV sets a texture reads, and what `KHR_texture_transform` does to it.
struct UvMapping {
  std::uint32_t set = 0;
  std::array<double, 2> offset{};
  double rotation = 0;
  std::array<double, 2> scale{1, 1};
  bool operator==(const UvMapping&) const = default;

  [[nodiscard]] std::array<double, 2> apply(double u, double v) const;
};

struct GltfMaterial {
  ArtMaterial material;
  std::optional<UvMapping> mapping;  ///< Of all its textures, if it has any.
};

/// Reads a file's materials and images as they are used. Its calls throw a `Refusal`.
class GltfMaterials {
 public:
  /// `look` is the field that named the file. It takes the warnings, and counts the images.
  GltfMaterials(Field root, AccessorReader& reader, Field look)
      : root_(std::move(root)), reader_(reader), look_(std::move(look)) {}

  const GltfMaterial& material(std::uint32_t index);
  /// Once for each file, since one cause often spoils every texture.
  void warn_of_lost_texture(const std::string& cause);

 private:
  Field item(const std::string& list, std::uint32_t index);
  ArtTexture texture(const Field& use, std::optional<UvMapping>& shared);
  std::shared_ptr<const ArtImage> image(std::uint32_t index);

  Field root_;
  AccessorReader& reader_;
  Field look_;
  std::map<std::string, std::vector<Field>> lists_;
  std::map<std::uint32_t, GltfMaterial> materials_;
  std::map<std::uint32_t, std::shared_ptr<const ArtImage>> images_;
  bool has_warned_ = false;
};

}  // namespace pitwall

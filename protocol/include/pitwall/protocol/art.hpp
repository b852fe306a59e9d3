#pragma once

#include <array>
#include <memory>

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/car.hpp"

// The coloured and textured triangles of a look. The terms are glTF's, and colours are linear.
namespace pitwall {

enum class ImageFormat : std::uint8_t { png, jpeg };

/// Still compressed. Pitwall decodes none, so it bounds what a decoder could be made to do.
struct ArtImage {
  ImageFormat format = ImageFormat::png;
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes bytes;
  bool operator==(const ArtImage&) const = default;
};

/// Keeps only what makes one still picture: no animation, colour profile, text or thumbnail.
Result<ArtImage> read_image(ByteView file);
/// The zlib stream of a PNG that `read_image` gave.
Bytes png_stream(const ArtImage& image);

enum class TextureWrap : std::uint8_t { repeat, clamp, mirror };

struct ArtTexture {
  std::shared_ptr<const ArtImage> image;  ///< Null if there is no texture.
  TextureWrap wrap_u = TextureWrap::repeat;
  TextureWrap wrap_v = TextureWrap::repeat;
  bool nearest = false;  ///< Whether it is magnified without smoothing.
};

enum class AlphaMode : std::uint8_t { opaque, mask, blend };

/// Each number is from 0 to 1.
struct ArtMaterial {
  std::array<float, 4> colour{1, 1, 1, 1};
  std::array<float, 3> emissive{};
  float metallic = 0;
  float roughness = 1;
  AlphaMode alpha_mode = AlphaMode::opaque;
  float alpha_cutoff = 0.5;
  bool double_sided = false;
  bool unlit = false;
  /// Colour, emissive, normal and metallic-roughness.
  std::array<ArtTexture, 4> textures;
};

/// Triangles of one material, in the frame of their part or body. A list of a vertex's attribute is
/// empty if the surface lacks it.
struct ArtSurface {
  ArtMaterial material;
  std::vector<float> positions;        ///< 3 for each vertex.
  std::vector<std::int16_t> normals;   ///< 3, where 32,767 is 1.
  std::vector<float> uvs;              ///< 2, from the top left of an image.
  std::vector<std::uint16_t> colours;  ///< 4, where 65,535 is 1.
  std::vector<std::uint32_t> corners;  ///< 3 for each triangle.
};

struct Art {
  std::vector<ArtSurface> surfaces;
};

/// For all the art of one car or one track.
struct ArtLimits {
  std::size_t bytes;
  std::size_t pixels;
  std::size_t images;
  std::size_t surfaces;
  std::size_t triangles;
};
inline constexpr std::uint32_t max_image_side = 4096;
inline constexpr ArtLimits car_art_limits{3 << 20, 4 << 20, 16, 128, 20'000};
inline constexpr ArtLimits track_art_limits{32 << 20, 32 << 20, 256, 4096, Mesh::max_triangles};

/// Adds up art as it is read, and refuses the first thing that is unsound or too much.
class ArtTally {
 public:
  explicit ArtTally(const ArtLimits& limits) : limits_(limits) {}

  /// Gives the equal image that it has already, if there is one.
  Result<std::shared_ptr<const ArtImage>> add(std::shared_ptr<const ArtImage> image);
  /// Adds its images too.
  MaybeError add(const ArtSurface& surface);

  [[nodiscard]] const std::vector<std::shared_ptr<const ArtImage>>& images() const {
    return images_;
  }

 private:
  [[nodiscard]] MaybeError check() const;

  ArtLimits limits_;
  ArtLimits used_{};
  std::vector<std::shared_ptr<const ArtImage>> images_;
};

/// Refuses a car whose looks are too much for other players to download or draw.
MaybeError check_looks(const CarSpec& car);

}  // namespace pitwall

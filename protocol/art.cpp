#include "pitwall/protocol/art.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {
namespace {

bool is_sound(const ArtMaterial& material) {
  const auto is_share = [](float value) { return value >= 0 && value <= 1; };
  return std::ranges::all_of(material.colour, is_share) &&
         std::ranges::all_of(material.emissive, is_share) && is_share(material.metallic) &&
         is_share(material.roughness) && is_share(material.alpha_cutoff);
}

bool is_sound(const ArtSurface& surface) {
  const std::size_t vertices = surface.positions.size() / 3;
  const auto fits = [&](const auto& list, std::size_t width) {
    return list.empty() || list.size() == width * vertices;
  };
  const auto is_finite = [](float value) { return std::isfinite(value); };
  return is_sound(surface.material) && fits(surface.positions, 3) && fits(surface.normals, 3) &&
         fits(surface.uvs, 2) && fits(surface.colours, 4) && !surface.corners.empty() &&
         surface.corners.size() % 3 == 0 && std::ranges::max(surface.corners) < vertices &&
         std::ranges::all_of(surface.positions, is_finite) &&
         std::ranges::all_of(surface.uvs, is_finite);
}

/// A baked hull may list any number of faces, since nothing collides with a look.
std::size_t triangles_counted(const Shape& shape) {
  if (const auto* mesh = std::get_if<Mesh>(&shape.geometry)) return mesh->triangles().size();
  std::size_t drawn = 0;
  if (const auto* hull = std::get_if<Hull>(&shape.geometry)) {
    for (const auto& face : hull->faces) drawn += std::max<std::size_t>(face.size(), 2) - 2;
  }
  return std::max(drawn, 2 * Hull::max_vertices);
}

}  // namespace

Result<std::shared_ptr<const ArtImage>> ArtTally::add(std::shared_ptr<const ArtImage> image) {
  for (const std::shared_ptr<const ArtImage>& known : images_) {
    if (known == image || *known == *image) return known;
  }
  if (std::max(image->width, image->height) > max_image_side) {
    return Error{"", "an image is " + std::to_string(image->width) + " by " +
                         std::to_string(image->height) + " pixels; the longest side is " +
                         std::to_string(max_image_side)};
  }
  ++used_.images;
  used_.bytes += image->bytes.size();
  used_.pixels += std::size_t{image->width} * image->height;
  if (MaybeError error = check()) return *error;
  return images_.emplace_back(std::move(image));
}

MaybeError ArtTally::add(const ArtSurface& surface) {
  if (!is_sound(surface)) return Error{"", "a surface holds a value that is out of range"};
  for (const ArtTexture& texture : surface.material.textures) {
    if (texture.image == nullptr) continue;
    if (const auto added = add(texture.image); !added) return added.error();
  }
  const auto bytes_of = [](const auto&... lists) { return (std::span(lists).size_bytes() + ...); };
  ++used_.surfaces;
  used_.triangles += surface.corners.size() / 3;
  used_.bytes +=
      bytes_of(surface.positions, surface.normals, surface.uvs, surface.colours, surface.corners);
  return check();
}

MaybeError ArtTally::check() const {
  constexpr std::array<std::pair<std::size_t ArtLimits::*, const char*>, 5> measures{
      {{&ArtLimits::pixels, "pixels"},
       {&ArtLimits::images, "images"},
       {&ArtLimits::surfaces, "surfaces"},
       {&ArtLimits::triangles, "triangles"},
       {&ArtLimits::bytes, "bytes"}}};
  for (const auto& [measure, unit] : measures) {
    if (used_.*measure <= limits_.*measure) continue;
    return Error{"", "brings the art to " + std::to_string(used_.*measure) + " " + unit +
                         "; the most is " + std::to_string(limits_.*measure)};
  }
  return std::nullopt;
}

MaybeError check_looks(const CarSpec& car) {
  std::size_t triangles = 0;
  for (const PartSpec& part : car.parts) {
    for (const Shape& shape : part.look) triangles += triangles_counted(shape);
    if (part.art == nullptr) continue;
    for (const ArtSurface& surface : part.art->surfaces) triangles += surface.corners.size() / 3;
  }
  if (triangles > car_art_limits.triangles) {
    return Error{"parts", "their looks count as " + std::to_string(triangles) +
                              " triangles; the most is " +
                              std::to_string(car_art_limits.triangles)};
  }
  ArtTally tally(car_art_limits);
  for (const PartSpec& part : car.parts) {
    if (part.art == nullptr) continue;
    for (const ArtSurface& surface : part.art->surfaces) {
      if (MaybeError error = tally.add(surface)) {
        return error->within("parts[" + part.name + "].look");
      }
    }
  }
  return std::nullopt;
}

}  // namespace pitwall

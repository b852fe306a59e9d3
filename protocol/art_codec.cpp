#include "protocol/art_codec.hpp"

#include <algorithm>

namespace pitwall {

wire::Texture ArtBaker::texture(const ArtTexture& texture) {
  if (texture.image == nullptr) return {-1, {}, {}, false};
  const auto is_it = [&](const ArtImage* known) {
    return known == texture.image.get() || *known == *texture.image;
  };
  const auto index = std::ranges::find_if(images_, is_it) - images_.begin();
  if (index == std::ssize(images_)) images_.push_back(texture.image.get());
  return {static_cast<std::int16_t>(index), static_cast<wire::Wrap>(texture.wrap_u),
          static_cast<wire::Wrap>(texture.wrap_v), texture.nearest};
}

flat::Offset<BakedList<wire::Surface>> ArtBaker::surfaces(const Art* art) {
  if (art == nullptr) return 0;
  const auto numbers = [&](const auto& list) { return list.empty() ? 0 : out_.CreateVector(list); };
  return out_.tables(art->surfaces, [&](const ArtSurface& surface) {
    const ArtMaterial& it = surface.material;
    const wire::Colour colour(it.colour[0], it.colour[1], it.colour[2], it.colour[3]);
    const wire::Colour emissive(it.emissive[0], it.emissive[1], it.emissive[2], 1);
    // Named first, since compilers evaluate arguments in different orders.
    const auto textures =
        out_.structs(it.textures, [this](const ArtTexture& each) { return texture(each); });
    const auto positions = out_.CreateVector(surface.positions);
    const auto normals = numbers(surface.normals);
    const auto uvs = numbers(surface.uvs);
    const auto colours = numbers(surface.colours);
    const auto corners = out_.CreateVector(surface.corners);
    return wire::CreateSurface(out_, &colour, &emissive, it.metallic, it.roughness,
                               static_cast<wire::AlphaMode>(it.alpha_mode), it.alpha_cutoff,
                               it.double_sided, it.unlit, textures, positions, normals, uvs,
                               colours, corners);
  });
}

flat::Offset<BakedList<wire::Image>> ArtBaker::images() {
  if (images_.empty()) return 0;
  return out_.tables(images_, [this](const ArtImage* image) {
    return wire::CreateImage(out_, out_.CreateVector(image->bytes));
  });
}

void ArtUnbaker::read_images(const BakedList<wire::Image>* baked) {
  for (const wire::Image* each : in_.tables(baked, [](const auto& table) { return &table; })) {
    Result<ArtImage> image = read_image(in_.numbers(each->file()));
    const auto added = image ? tally_.add(std::make_shared<const ArtImage>(*std::move(image)))
                             : Result<std::shared_ptr<const ArtImage>>(image.error());
    if (!added) {
      error_ = added.error().within("images[" + std::to_string(images_.size()) + "]");
      return;
    }
    images_.push_back(*added);
  }
}

ArtMaterial ArtUnbaker::material(const wire::Surface& baked) {
  const wire::Colour& colour = *baked.colour();
  const wire::Colour& emissive = *baked.emissive();
  ArtMaterial material{{colour.r(), colour.g(), colour.b(), colour.a()},
                       {emissive.r(), emissive.g(), emissive.b()},
                       baked.metallic(),
                       baked.roughness(),
                       in_.choice<AlphaMode>(baked.alpha_mode()),
                       baked.alpha_cutoff(),
                       baked.double_sided(),
                       baked.unlit()};
  in_.require(baked.textures()->size() == material.textures.size());
  if (!in_.ok()) return material;
  const auto textures = in_.structs(baked.textures(), [this](const wire::Texture& texture) {
    in_.require(texture.image() < std::ssize(images_));
    if (texture.image() < 0 || !in_.ok()) return ArtTexture{};
    return ArtTexture{images_[static_cast<std::size_t>(texture.image())],
                      in_.choice<TextureWrap>(texture.wrap_u()),
                      in_.choice<TextureWrap>(texture.wrap_v()), texture.nearest()};
  });
  std::ranges::copy(textures, material.textures.begin());
  return material;
}

std::shared_ptr<const Art> ArtUnbaker::read(const BakedList<wire::Surface>* baked) {
  if (baked == nullptr || baked->size() == 0) return nullptr;
  Art art;
  for (const wire::Surface* each : *baked) {
    if (error_ || !in_.ok()) return nullptr;
    art.surfaces.push_back({material(*each), in_.numbers(each->positions()),
                            in_.numbers(each->normals()), in_.numbers(each->uvs()),
                            in_.numbers(each->colours()), in_.numbers(each->corners())});
    if (const MaybeError error = tally_.add(art.surfaces.back())) error_ = error->within("look");
  }
  return std::make_shared<const Art>(std::move(art));
}

}  // namespace pitwall

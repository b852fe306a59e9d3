#include "server/content/gltf_material.hpp"

#include <algorithm>

#include "server/base/files.hpp"
#include "server/content/gltf_file.hpp"
#include "server/content/sub_mesh.hpp"

namespace pitwall {
namespace {

std::uint32_t gltf_index(const Field& field) { return field.whole(0, INT32_MAX); }

float gltf_share(const Field& field) {
  return static_cast<float>(std::clamp(field.number(), 0.0, 1.0));
}

template <class Number, std::size_t Count>
void read_gltf_numbers(const Field& object, std::string_view key, std::array<Number, Count>& out,
                       auto read) {
  const std::optional<Field> list = object.find(key);
  if (!list) return;
  if (list->size() != Count) list->refuse(fmt::format("must have {} numbers", Count));
  std::ranges::transform(list->items(), out.begin(), read);
}

UvMapping read_uv_mapping(const Field& use) {
  UvMapping mapping;
  use.read_into("texCoord", mapping.set, gltf_index);
  if (const std::optional<Field> transform = extension_of(use, "KHR_texture_transform")) {
    transform->read_into("texCoord", mapping.set, gltf_index);
    transform->read_into("rotation", mapping.rotation, &Field::number);
    read_gltf_numbers(*transform, "offset", mapping.offset, &Field::number);
    read_gltf_numbers(*transform, "scale", mapping.scale, &Field::number);
  }
  return mapping;
}

TextureWrap read_wrap(const Field& field) {
  const std::uint32_t code = gltf_index(field);
  if (code == TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE) return TextureWrap::clamp;
  return code == TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT ? TextureWrap::mirror : TextureWrap::repeat;
}

AlphaMode read_alpha_mode(const Field& field) {
  constexpr std::array<std::string_view, 3> names{"OPAQUE", "MASK", "BLEND"};
  return static_cast<AlphaMode>(field.one_of(names));
}

}  // namespace

std::array<double, 2> UvMapping::apply(double u, double v) const {
  const double x = u * scale[0];
  const double y = v * scale[1];
  return {offset[0] + cosine(rotation) * x + sine(rotation) * y,
          offset[1] - sine(rotation) * x + cosine(rotation) * y};
}

const GltfMaterial& GltfMaterials::material(std::uint32_t index) {
  const auto [entry, is_new] = materials_.try_emplace(index);
  if (!is_new) return entry->second;
  const Field field = item("materials", index);
  ArtMaterial& read = entry->second.material;
  const auto mapped = [&](const Field& use) { return texture(use, entry->second.mapping); };
  read.metallic = 1;
  const std::optional<Field> base = field.find("pbrMetallicRoughness");
  if (base) {
    read_gltf_numbers(*base, "baseColorFactor", read.colour, gltf_share);
    base->read_into("metallicFactor", read.metallic, gltf_share);
    base->read_into("roughnessFactor", read.roughness, gltf_share);
    base->read_into("baseColorTexture", read.textures[0], mapped);
  }
  field.read_into("emissiveTexture", read.textures[1], mapped);
  field.read_into("normalTexture", read.textures[2], mapped);
  if (base) base->read_into("metallicRoughnessTexture", read.textures[3], mapped);
  read_gltf_numbers(field, "emissiveFactor", read.emissive, gltf_share);
  // Without its texture, the whole surface would glow.
  if (field.has("emissiveTexture") && read.textures[1].image == nullptr) read.emissive = {};
  field.read_into("alphaMode", read.alpha_mode, read_alpha_mode);
  field.read_into("alphaCutoff", read.alpha_cutoff, gltf_share);
  field.read_into("doubleSided", read.double_sided, &Field::flag);
  read.unlit = extension_of(field, "KHR_materials_unlit").has_value();
  return entry->second;
}

void GltfMaterials::warn_of_lost_texture(const std::string& cause) {
  if (!std::exchange(has_warned_, true)) look_.warn("a texture was left out: " + cause);
}

Field GltfMaterials::item(const std::string& list, std::uint32_t index) {
  const auto [entry, is_new] = lists_.try_emplace(list);
  if (is_new) entry->second = root_.items_of(list);
  if (index < entry->second.size()) return entry->second[index];
  root_.refuse(fmt::format("names {}[{}], but has {}", list, index, entry->second.size()));
}

ArtTexture GltfMaterials::texture(const Field& use, std::optional<UvMapping>& shared) {
  const Field field = item("textures", gltf_index(use["index"]));
  const UvMapping mapping = read_uv_mapping(use);
  if (shared && *shared != mapping) {
    warn_of_lost_texture("the textures of a material must share one UV set and transform");
    return {};
  }
  if (!field.has("source")) {
    warn_of_lost_texture("it has no PNG or JPEG image");
    return {};
  }
  ArtTexture read{image(gltf_index(field["source"]))};
  if (read.image == nullptr) return {};
  shared = mapping;
  if (field.has("sampler")) {
    const Field sampler = item("samplers", gltf_index(field["sampler"]));
    sampler.read_into("wrapS", read.wrap_u, read_wrap);
    sampler.read_into("wrapT", read.wrap_v, read_wrap);
    read.nearest = sampler.has("magFilter") &&
                   gltf_index(sampler["magFilter"]) == TINYGLTF_TEXTURE_FILTER_NEAREST;
  }
  return read;
}

std::shared_ptr<const ArtImage> GltfMaterials::image(std::uint32_t index) {
  const auto [entry, is_new] = images_.try_emplace(index);
  if (!is_new) return entry->second;
  const Field field = item("images", index);
  Result<ArtImage> read = [&]() -> Result<ArtImage> {
    if (!field.has("uri")) {
      return read_image(reader_.bytes_of(static_cast<int>(gltf_index(field["bufferView"]))));
    }
    const Result<Bytes> file = read_gltf_uri(field["uri"], max_file_bytes);
    return file ? read_image(*file) : file.error();
  }();
  if (!read) {
    warn_of_lost_texture(fmt::format("images[{}]: {}", index, read.error().message()));
    return nullptr;
  }
  const auto kept = look_.art_read().add(std::make_shared<const ArtImage>(*std::move(read)));
  if (!kept) field.refuse(with_art_advice(kept.error()).cause);
  return entry->second = *kept;
}

}  // namespace pitwall

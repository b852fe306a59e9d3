#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "client/drawing/triangles.hpp"

using namespace pitwall;
using namespace pitwall::abi;

namespace {

std::span<const DrawnSurface> surfaces_in(const PitwallRace* race, uint32_t piece) {
  if (race == nullptr || piece >= race->scene->pieces.size()) return {};
  return race->scene->pieces[piece].surfaces;
}

}  // namespace

uint32_t pitwall_race_surfaces(const PitwallRace* race, uint32_t piece, PitwallSurface* out,
                               uint32_t size, uint32_t capacity) {
  return list_each(surfaces_in(race, piece), out, size, capacity, &DrawnSurface::facts);
}

uint32_t pitwall_race_surface_mesh(const PitwallRace* race, uint32_t piece, uint32_t surface,
                                   PitwallSurfaceVertex* out, uint32_t size, uint32_t capacity) {
  if (surface >= surfaces_in(race, piece).size()) return 0;
  Listing vertices(out, size, capacity);
  cut_surface(race->scene->pieces[piece], surface,
              [&](const PitwallSurfaceVertex& vertex) { vertices.add(vertex); });
  return vertices.count();
}

uint32_t pitwall_race_images(const PitwallRace* race, PitwallImage* out, uint32_t size,
                             uint32_t capacity) {
  if (race == nullptr) return 0;
  return list_each(race->scene->images, out, size, capacity, &DrawnImage::facts);
}

uint32_t pitwall_race_image_file(const PitwallRace* race, uint32_t image, uint8_t* out,
                                 uint32_t capacity) {
  if (race == nullptr || image >= race->scene->images.size()) return 0;
  return copy_bytes(race->scene->images[image].file->bytes, out, capacity);
}

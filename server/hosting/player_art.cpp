#include "server/hosting/player_art.hpp"

#include <set>

#include <boost/beast/zlib/inflate_stream.hpp>

#include "pitwall/protocol/art.hpp"

namespace pitwall {
namespace {

bool unpacks_within_its_size(const ArtImage& png) {
  namespace zlib = boost::beast::zlib;
  constexpr std::size_t zlib_header_bytes = 2;
  // Four channels of 16 bits, and a filter's byte for each row of each interlaced pass.
  const std::size_t most = std::size_t{png.height} * (8 * std::size_t{png.width} + 4);
  const Bytes stream = png_stream(png);
  if (stream.size() <= zlib_header_bytes) return false;
  zlib::z_params flow;
  flow.next_in = &stream[zlib_header_bytes];
  flow.avail_in = stream.size() - zlib_header_bytes;
  zlib::inflate_stream inflater;
  Bytes discarded(std::size_t{64} << 10);
  boost::beast::error_code stop;
  while (!stop && flow.total_out <= most) {
    flow.next_out = discarded.data();
    flow.avail_out = discarded.size();
    inflater.write(flow, zlib::Flush::none, stop);
  }
  return stop == zlib::error::end_of_stream && flow.total_out <= most;
}

}  // namespace

MaybeError check_player_art(const CarSpec& car) {
  if (MaybeError error = check_looks(car)) return error;
  std::set<const ArtImage*> seen{nullptr};
  for (const PartSpec& part : car.parts) {
    if (part.art == nullptr) continue;
    for (const ArtSurface& surface : part.art->surfaces) {
      for (const ArtTexture& texture : surface.material.textures) {
        const ArtImage* image = texture.image.get();
        if (!seen.insert(image).second || image->format != ImageFormat::png) continue;
        if (unpacks_within_its_size(*image)) continue;
        return Error{"parts[" + part.name + "].look",
                     "a PNG is damaged, or unpacks to more than its pixels need"};
      }
    }
  }
  return std::nullopt;
}

}  // namespace pitwall

// Walks the chunks of a PNG and the segments of a JPEG, and decodes neither.
#include <algorithm>

#include "pitwall/protocol/art.hpp"
#include "protocol/little_endian.hpp"

namespace pitwall {
namespace {

constexpr std::array<std::uint8_t, 8> png_signature{0x89, 'P', 'N', 'G', '\r', '\n', 0x1a, '\n'};
constexpr std::array<std::uint8_t, 2> jpeg_signature{0xff, 0xd8};
/// A decoder goes over the whole picture for each. Encoders write about 10.
constexpr int max_jpeg_scans = 32;

Error damaged_image() { return {"", "is cut short or damaged"}; }

std::uint32_t big_endian(ByteView bytes) {
  std::uint32_t value = 0;
  for (const std::uint8_t byte : bytes) value = value << 8 | byte;
  return value;
}

struct PngChunk {
  std::string_view type;
  ByteView data;
  ByteView whole;
};

std::optional<PngChunk> take_png_chunk(ByteCursor& in) {
  constexpr std::size_t framing = 12;
  if (in.rest.size() < framing) return std::nullopt;
  const std::size_t size = big_endian(in.rest.first(4));
  if (size > in.rest.size() - framing) return std::nullopt;
  const ByteView whole = in.take_bytes(size + framing);
  return PngChunk{{reinterpret_cast<const char*>(&whole[4]), 4}, whole.subspan(8, size), whole};
}

Result<ArtImage> read_png(ByteCursor in) {
  ArtImage image{.format = ImageFormat::png};
  put_all(image.bytes, in.take_bytes(png_signature.size()));
  const std::optional<PngChunk> header = take_png_chunk(in);
  if (!header || header->type != "IHDR" || header->data.size() != 13) return damaged_image();
  image.width = big_endian(header->data.first(4));
  image.height = big_endian(header->data.subspan(4, 4));
  put_all(image.bytes, header->whole);
  bool has_data = false;
  while (const std::optional<PngChunk> chunk = take_png_chunk(in)) {
    const std::string_view type = chunk->type;
    if (type != "PLTE" && type != "tRNS" && type != "IDAT" && type != "IEND") continue;
    put_all(image.bytes, chunk->whole);
    has_data = has_data || type == "IDAT";
    if (type == "IEND" && has_data) return image;
  }
  return damaged_image();
}

/// Up to the next marker that is neither a stuffed byte nor a restart.
ByteView take_jpeg_scan(ByteCursor& in) {
  const auto is_marker = [](std::uint8_t first, std::uint8_t code) {
    return first == 0xff && code != 0 && (code < 0xd0 || code > 0xd7);
  };
  const auto end = std::adjacent_find(in.rest.begin(), in.rest.end(), is_marker);
  return in.take_bytes(static_cast<std::size_t>(end - in.rest.begin()));
}

Result<ArtImage> read_jpeg(ByteCursor in) {
  enum : std::uint8_t {
    baseline = 0xc0,
    progressive = 0xc2,
    huffman_tables = 0xc4,
    last_frame_kind = 0xcf,
    end = 0xd9,
    scan = 0xda,
    quantization_tables = 0xdb,
    restart_interval = 0xdd,
    adobe = 0xee,  // Says how colours are coded.
    fill = 0xff,
  };
  ArtImage image{.format = ImageFormat::jpeg};
  put_all(image.bytes, in.take_bytes(jpeg_signature.size()));
  int frames = 0;
  int scans = 0;
  while (in.rest.size() >= 2 && in.rest[0] == fill) {
    const std::uint8_t code = in.rest[1];
    if (code == fill) {
      in.take_bytes(1);
      continue;
    }
    if (code == end && scans > 0) {
      put_all(image.bytes, in.take_bytes(2));
      return image;
    }
    const std::size_t size = in.rest.size() < 4 ? 0 : big_endian(in.rest.subspan(2, 2));
    if (size < 2 || size > in.rest.size() - 2) break;
    const ByteView segment = in.take_bytes(2 + size);
    const bool is_frame = code >= baseline && code <= last_frame_kind && code != huffman_tables;
    if (is_frame) {
      if (++frames > 1 || segment.size() < 10) break;
      if (code > progressive || segment[4] != 8 || segment[9] > 4) {
        return Error{"", "is not a baseline or progressive JPEG of 8 bits"};
      }
      image.height = big_endian(segment.subspan(5, 2));
      image.width = big_endian(segment.subspan(7, 2));
    } else if (code != huffman_tables && code != scan && code != quantization_tables &&
               code != restart_interval && code != adobe) {
      continue;
    }
    put_all(image.bytes, segment);
    if (code != scan) continue;
    if (frames == 0) break;
    if (++scans > max_jpeg_scans) {
      return Error{"", "has more than " + std::to_string(max_jpeg_scans) + " scans"};
    }
    put_all(image.bytes, take_jpeg_scan(in));
  }
  return damaged_image();
}

}  // namespace

Result<ArtImage> read_image(ByteView file) {
  const auto begins_with = [&](ByteView signature) {
    return std::ranges::equal(signature, file.first(std::min(file.size(), signature.size())));
  };
  const bool is_png = begins_with(png_signature);
  if (!is_png && !begins_with(jpeg_signature)) return Error{"", "is not a PNG or a JPEG"};
  Result<ArtImage> image = is_png ? read_png({file}) : read_jpeg({file});
  if (image && (image->width == 0 || image->height == 0)) return damaged_image();
  return image;
}

Bytes png_stream(const ArtImage& image) {
  ByteCursor in{ByteView(image.bytes).subspan(png_signature.size())};
  Bytes stream;
  while (const std::optional<PngChunk> chunk = take_png_chunk(in)) {
    if (chunk->type == "IDAT") put_all(stream, chunk->data);
  }
  return stream;
}

}  // namespace pitwall

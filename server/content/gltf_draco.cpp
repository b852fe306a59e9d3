#include "server/content/gltf_draco.hpp"

#include <algorithm>

#include <draco/compression/mesh/mesh_edgebreaker_decoder.h>
#include <draco/compression/mesh/mesh_sequential_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

#include "server/content/gltf_accessor.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_draco_attributes = 32;
constexpr std::size_t max_draco_metadata_bytes = std::size_t{64} << 10;
/// Edgebreaker keeps a table of all corners for each attribute that has seams.
constexpr std::size_t max_draco_table_triangles = 8 * Mesh::max_triangles;

void expect_sound_draco(bool holds) {
  if (!holds) refuse_gltf("has Draco data that is damaged; export it again");
}

/// Reads on from where a decoder stands, and leaves the decoder there.
class DracoLookahead {
 public:
  explicit DracoLookahead(const draco::DecoderBuffer& from) {
    buffer_.Init(from.data_head(), from.remaining_size());
  }

  std::size_t byte() {
    std::uint8_t value = 0;
    expect_sound_draco(buffer_.Decode(&value));
    return value;
  }
  std::size_t varint() {
    std::uint32_t value = 0;
    expect_sound_draco(draco::DecodeVarint(&value, &buffer_));
    return value;
  }
  void skip(std::size_t bytes) {
    for (; bytes > 0; --bytes) byte();
  }

 private:
  draco::DecoderBuffer buffer_;
};

/// Draco sizes its arrays by the stream's word, so that a few bytes could ask for gigabytes. This
/// reads each count of bitstream 2.2 just before Draco does.
template <class Decoder>
class BoundedDracoDecoder : public Decoder {
 public:
  explicit BoundedDracoDecoder(DracoPrimitive::Limits limits) : limits_(limits) {}

  std::size_t decode_into(draco::Mesh& mesh, draco::DecoderBuffer& stream) {
    expect_sound_draco(this->Decode(draco::DecoderOptions(), &stream, &mesh).ok());
    return numbers_;
  }

 protected:
  bool DecodeConnectivity() override {
    DracoLookahead next(*this->buffer());
    const std::size_t first = next.varint();
    const std::size_t second = next.varint();
    const std::size_t triangles = is_edgebreaker ? second : first;
    if (triangles > limits_.triangles) {
      refuse_gltf(fmt::format("has Draco data of {} triangles, where its accessors say {}",
                              triangles, limits_.triangles));
    }
    expect_room(3 * (is_edgebreaker ? first : second) <= limits_.numbers);
    if (is_edgebreaker) expect_room(next.byte() * triangles <= max_draco_table_triangles);
    return Decoder::DecodeConnectivity();
  }

  bool DecodePointAttributes() override {
    DracoLookahead next(*this->buffer());
    const std::size_t groups = next.byte();
    if (is_edgebreaker) next.skip(3 * groups);
    std::size_t attributes = 0;
    for (std::size_t group = 0; group < groups; ++group) {
      const std::size_t count = next.varint();
      attributes += count;
      expect_room(attributes <= max_draco_attributes);
      for (std::size_t i = 0; i < count; ++i) {
        next.skip(2);  // Its meaning, and the type of its numbers.
        numbers_ += next.byte() * this->point_cloud()->num_points();
        next.skip(1);   // Whether they are normalized.
        next.varint();  // Its id.
      }
      next.skip(count);  // How each is coded.
    }
    expect_room(numbers_ <= limits_.numbers);
    return Decoder::DecodePointAttributes();
  }

 private:
  static constexpr bool is_edgebreaker = std::is_same_v<Decoder, draco::MeshEdgebreakerDecoder>;

  static void expect_room(bool holds) {
    if (holds) return;
    refuse_gltf("has too much Draco data; export it again with fewer vertices or attributes");
  }

  DracoPrimitive::Limits limits_;
  std::size_t numbers_ = 0;
};

draco::DracoHeader read_draco_header(draco::DecoderBuffer stream) {
  draco::DracoHeader header{};
  expect_sound_draco(draco::PointCloudDecoder::DecodeHeader(&stream, &header).ok() &&
                     header.encoder_type == draco::TRIANGULAR_MESH);
  if (header.version_major != 2 || header.version_minor != 2) {
    refuse_gltf(fmt::format("has Draco data of version {}.{}, but glTF's is 2.2",
                            header.version_major, header.version_minor));
  }
  if ((header.flags & METADATA_FLAG_MASK) != 0) {
    draco::DecoderBuffer start;
    start.Init(stream.data_head(),
               std::min<std::size_t>(stream.remaining_size(), max_draco_metadata_bytes));
    draco::GeometryMetadata metadata;
    if (!draco::MetadataDecoder().DecodeGeometryMetadata(&start, &metadata)) {
      refuse_gltf(fmt::format("has Draco metadata that is damaged, or over {} bytes",
                              max_draco_metadata_bytes));
    }
  }
  return header;
}

}  // namespace

DracoPrimitive::DracoPrimitive(std::span<const std::uint8_t> stream, Limits limits)
    : mesh_(std::make_unique<draco::Mesh>()) {
  draco::DecoderBuffer buffer;
  buffer.Init(reinterpret_cast<const char*>(stream.data()), stream.size());
  const int method = read_draco_header(buffer).encoder_method;
  try {
    if (method == draco::MESH_EDGEBREAKER_ENCODING) {
      numbers_ =
          BoundedDracoDecoder<draco::MeshEdgebreakerDecoder>(limits).decode_into(*mesh_, buffer);
    } else {
      expect_sound_draco(method == draco::MESH_SEQUENTIAL_ENCODING);
      numbers_ =
          BoundedDracoDecoder<draco::MeshSequentialDecoder>(limits).decode_into(*mesh_, buffer);
    }
  } catch (const std::logic_error&) {  // A container's, at a length or an index out of range.
    expect_sound_draco(false);
  } catch (const std::bad_alloc&) {
    expect_sound_draco(false);
  }
}

DracoPrimitive::~DracoPrimitive() = default;

std::vector<Mesh::Triangle> DracoPrimitive::triangles() const {
  std::vector<Mesh::Triangle> triangles(mesh_->num_faces());
  for (std::uint32_t i = 0; i < triangles.size(); ++i) {
    std::ranges::transform(
        mesh_->face(draco::FaceIndex(i)), triangles[i].begin(),
        [&](draco::PointIndex point) { return checked_index(point.value(), mesh_->num_points()); });
  }
  return triangles;
}

std::vector<double> DracoPrimitive::attribute(int id, std::size_t width, bool normalized) {
  const int index = mesh_->GetAttributeIdByUniqueId(id);
  if (index < 0 || mesh_->attribute(index)->num_components() != width) {
    refuse_gltf(fmt::format("has Draco data with no attribute {} of {} numbers", id, width));
  }
  draco::PointAttribute& values = *mesh_->attribute(index);
  values.set_normalized(normalized);
  const std::size_t points = mesh_->num_points();
  expect_sound_draco(values.is_mapping_identity() || values.indices_map_size() >= points);
  std::vector<double> numbers(points * width);
  for (std::uint32_t point = 0; point < points; ++point) {
    const draco::AttributeValueIndex value = values.mapped_index(draco::PointIndex(point));
    expect_sound_draco(value.value() < values.size() &&
                       values.ConvertValue(value, &numbers[point * width]));
  }
  if (normalized) {
    for (double& number : numbers) number = std::max(number, -1.0);
  }
  return numbers;
}

}  // namespace pitwall

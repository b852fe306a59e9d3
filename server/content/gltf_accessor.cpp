#include "server/content/gltf_accessor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "server/base/files.hpp"
#include "server/content/gltf_file.hpp"

namespace pitwall {
namespace {

static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

/// Four weights for each vertex of the largest mesh, and as many to spare. An accessor needs no
/// data, so the file's size does not bound it.
constexpr std::size_t max_accessor_numbers = 24 * Mesh::max_triangles;

template <class T>
double stored_number(const unsigned char* at, bool normalized) {
  T value{};
  std::memcpy(&value, at, sizeof value);
  if (!normalized || !std::is_integral_v<T>) return value;
  return std::max(static_cast<double>(value) / std::numeric_limits<T>::max(), -1.0);
}

auto number_reader(int component_type) {
  switch (component_type) {
    case TINYGLTF_COMPONENT_TYPE_BYTE:
      return &stored_number<std::int8_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
      return &stored_number<std::uint8_t>;
    case TINYGLTF_COMPONENT_TYPE_SHORT:
      return &stored_number<std::int16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
      return &stored_number<std::uint16_t>;
    case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
      return &stored_number<std::uint32_t>;
    case TINYGLTF_COMPONENT_TYPE_FLOAT:
      return &stored_number<float>;
    default:
      refuse_gltf(fmt::format("has numbers of the unknown type {}", component_type));
  }
}

/// -1 if there is none.
int gltf_index_at(const gltf::Value& object, const std::string& key) {
  return object.Has(key) && object.Get(key).IsInt() ? object.Get(key).GetNumberAsInt() : -1;
}

[[noreturn]] void refuse_overrun(int view) {
  refuse_gltf(fmt::format("has data that runs past the end of buffer view {}", view));
}

}  // namespace

void AccessorReader::spend(std::size_t elements) {
  if (elements > elements_left_) refuse_gltf("has too many vertices");
  elements_left_ -= elements;
}

std::span<const std::uint8_t> AccessorReader::bytes_of(int view_index) {
  const gltf::BufferView& view = gltf_item(model_.bufferViews, view_index, "buffer view");
  const auto packed = packed_views_.find(view_index);
  if (packed == packed_views_.end()) {
    const std::span data(gltf_item(model_.buffers, view.buffer, "buffer").data);
    if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset) {
      refuse_overrun(view_index);
    }
    return data.subspan(view.byteOffset, view.byteLength);
  }
  std::vector<std::uint8_t>& bytes = unpacked_[view_index];
  if (!bytes.empty()) return bytes;
  unpacked_bytes_ += packed->second.decoded_bytes();
  if (unpacked_bytes_ > max_file_bytes) {
    refuse_gltf(fmt::format("has meshopt data that unpacks to over {} bytes", max_file_bytes));
  }
  bytes = packed->second.decode(model_.buffers[packed->second.buffer].data);
  if (bytes.empty()) {
    refuse_gltf(fmt::format("has meshopt data in buffer view {} that is damaged; export it again",
                            view_index));
  }
  return bytes;
}

std::vector<double> AccessorReader::read_run(const Run& run) {
  const std::span<const std::uint8_t> data = bytes_of(run.view);
  const auto read_number = number_reader(run.component_type);
  const std::size_t size = gltf::GetComponentSizeInBytes(run.component_type);
  const std::size_t given_stride = model_.bufferViews[run.view].byteStride;
  const std::size_t stride = given_stride != 0 ? given_stride : size * run.width;
  if (run.offset > data.size() ||
      (run.count - 1) * stride + size * run.width > data.size() - run.offset) {
    refuse_overrun(run.view);
  }
  std::vector<double> numbers(run.count * run.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t at = run.offset + i / run.width * stride + i % run.width * size;
    numbers[i] = read_number(&data[at], run.normalized);
  }
  return numbers;
}

void AccessorReader::apply_sparse(const gltf::Accessor& accessor, Run run,
                                  std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  run.view = sparse.values.bufferView;
  run.offset = sparse.values.byteOffset;
  run.count = checked_index(sparse.count - 1.0, accessor.count) + 1;
  const std::vector<double> values = read_run(run);
  const std::vector<double> places =
      read_run({sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                run.count, 1, sparse.indices.componentType, false});
  for (std::size_t i = 0; i < run.count; ++i) {
    std::copy_n(&values[i * run.width], run.width,
                &numbers[checked_index(places[i], accessor.count) * run.width]);
  }
}

std::uint32_t checked_index(double index, std::size_t count, std::string_view what) {
  if (!(index >= 0 && index < static_cast<double>(count))) {
    refuse_gltf(fmt::format("names {} {}, but has {}", what, index, count));
  }
  return static_cast<std::uint32_t>(index);
}

std::size_t triangle_count(const gltf::Model& model, const gltf::Primitive& primitive) {
  const auto position = primitive.attributes.find("POSITION");
  if (position == primitive.attributes.end()) return 0;
  const int corners = primitive.indices >= 0 ? primitive.indices : position->second;
  const std::size_t count = gltf_item(model.accessors, corners, "accessor").count;
  if (primitive.mode == TINYGLTF_MODE_TRIANGLES) return count / 3;
  const bool chained = primitive.mode == TINYGLTF_MODE_TRIANGLE_STRIP ||
                       primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN;
  return chained && count > 2 ? count - 2 : 0;
}

std::vector<double> AccessorReader::read(int index, int type) {
  const gltf::Accessor& accessor = gltf_item(model_.accessors, index, "accessor");
  if (accessor.type != type || accessor.count == 0) {
    refuse_gltf(fmt::format("accessor {} is empty or of the wrong type", index));
  }
  const std::size_t width = gltf::GetNumComponentsInType(type);
  spend(accessor.count);
  if (accessor.count * width > max_accessor_numbers) refuse_gltf("has too many vertices");
  Run run{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
          accessor.componentType, accessor.normalized};
  std::vector<double> numbers =
      run.view < 0 ? std::vector<double>(run.count * width) : read_run(run);
  if (accessor.sparse.isSparse) apply_sparse(accessor, run, numbers);
  return numbers;
}

std::vector<double> AccessorReader::read(const gltf::Primitive& primitive, const std::string& name,
                                         int type) {
  const int index = primitive.attributes.at(name);
  DracoPrimitive* draco = draco_of(primitive);
  if (draco == nullptr) return read(index, type);
  const gltf::Value& extension = primitive.extensions.at(draco_extension);
  if (!extension.Has("attributes")) refuse_gltf("has Draco data that names no attributes");
  const int id = gltf_index_at(extension.Get("attributes"), name);
  if (id < 0 && name == "POSITION") refuse_gltf("has Draco data that names no POSITION");
  if (id < 0) return read(index, type);
  return draco->attribute(id, gltf::GetNumComponentsInType(type),
                          gltf_item(model_.accessors, index, "accessor").normalized);
}

DracoPrimitive* AccessorReader::draco_of(const gltf::Primitive& primitive) {
  const auto extension = primitive.extensions.find(draco_extension);
  if (extension == primitive.extensions.end() ||
      gltf_item(model_.accessors, primitive.attributes.at("POSITION"), "accessor").bufferView >=
          0) {
    return nullptr;
  }
  if (decoded_from_ != &primitive) {
    const std::span stream = bytes_of(gltf_index_at(extension->second, "bufferView"));
    spend(stream.size() / 8);
    decoded_.emplace(
        stream, DracoPrimitive::Limits{triangle_count(model_, primitive), max_accessor_numbers});
    decoded_from_ = &primitive;
  }
  spend(decoded_->numbers() / 8);
  return &*decoded_;
}

}  // namespace pitwall

#include "server/content/gltf_accessor.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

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

/// `count` elements of `width` numbers each, in a buffer view.
struct StoredRun {
  int view;
  std::size_t offset, count, width;
  int component_type;
  bool normalized;
};

std::vector<double> read_run(const gltf::Model& model, const StoredRun& run) {
  const gltf::BufferView& view = gltf_item(model.bufferViews, run.view, "buffer view");
  const auto& data = gltf_item(model.buffers, view.buffer, "buffer").data;
  const auto read = number_reader(run.component_type);
  const std::size_t size = gltf::GetComponentSizeInBytes(run.component_type);
  const std::size_t stride = view.byteStride != 0 ? view.byteStride : size * run.width;
  if (view.byteOffset > data.size() || view.byteLength > data.size() - view.byteOffset ||
      run.offset > view.byteLength ||
      (run.count - 1) * stride + size * run.width > view.byteLength - run.offset) {
    refuse_gltf(fmt::format("has data that runs past the end of buffer view {}", run.view));
  }
  std::vector<double> numbers(run.count * run.width);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const std::size_t at = run.offset + i / run.width * stride + i % run.width * size;
    numbers[i] = read(&data[view.byteOffset + at], run.normalized);
  }
  return numbers;
}

void apply_sparse(const gltf::Model& model, const gltf::Accessor& accessor, StoredRun run,
                  std::vector<double>& numbers) {
  const auto& sparse = accessor.sparse;
  run.view = sparse.values.bufferView;
  run.offset = sparse.values.byteOffset;
  run.count = checked_index(sparse.count - 1.0, accessor.count) + 1;
  const std::vector<double> values = read_run(model, run);
  const std::vector<double> places = read_run(
      model, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
              run.count, 1, sparse.indices.componentType, false});
  for (std::size_t i = 0; i < run.count; ++i) {
    std::copy_n(&values[i * run.width], run.width,
                &numbers[checked_index(places[i], accessor.count) * run.width]);
  }
}

}  // namespace

std::uint32_t checked_index(double index, std::size_t count, std::string_view what) {
  if (!(index >= 0 && index < static_cast<double>(count))) {
    refuse_gltf(fmt::format("names {} {}, but has {}", what, index, count));
  }
  return static_cast<std::uint32_t>(index);
}

std::vector<double> AccessorReader::read(int index, int type) {
  const gltf::Accessor& accessor = gltf_item(model_.accessors, index, "accessor");
  if (accessor.type != type || accessor.count == 0) {
    refuse_gltf(fmt::format("accessor {} is empty or of the wrong type", index));
  }
  const std::size_t width = gltf::GetNumComponentsInType(type);
  if (accessor.count > elements_left_ || accessor.count * width > max_accessor_numbers) {
    refuse_gltf("has too many vertices");
  }
  elements_left_ -= accessor.count;
  StoredRun run{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
                accessor.componentType, accessor.normalized};
  std::vector<double> numbers =
      run.view < 0 ? std::vector<double>(run.count * width) : read_run(model_, run);
  if (accessor.sparse.isSparse) apply_sparse(model_, accessor, run, numbers);
  return numbers;
}

}  // namespace pitwall

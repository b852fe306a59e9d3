#include "server/content/gltf_meshopt.hpp"

#include <meshoptimizer.h>

namespace pitwall {
namespace {

bool stride_suits(const MeshoptView& view) {
  using Filter = MeshoptView::Filter;
  if (view.mode != MeshoptView::Mode::attributes) {
    return view.filter == Filter::none && (view.stride == 2 || view.stride == 4);
  }
  if (view.filter == Filter::octahedral) return view.stride == 4 || view.stride == 8;
  return view.filter == Filter::quaternion ? view.stride == 8 : view.stride % 4 == 0;
}

}  // namespace

MeshoptView MeshoptView::read(const Field& extension,
                              std::span<const std::vector<std::uint8_t>> buffers) {
  constexpr std::array<std::string_view, 3> modes{"ATTRIBUTES", "TRIANGLES", "INDICES"};
  constexpr std::array<std::string_view, 4> filters{"NONE", "OCTAHEDRAL", "QUATERNION",
                                                    "EXPONENTIAL"};
  MeshoptView view{.buffer = extension["buffer"].whole(0, UINT32_MAX),
                   .length = extension["byteLength"].whole(1, UINT32_MAX),
                   .count = extension["count"].whole(1, UINT32_MAX),
                   .stride = extension["byteStride"].whole(2, 256),
                   .mode = static_cast<Mode>(extension["mode"].one_of(modes))};
  if (const auto given = extension.find("byteOffset")) view.offset = given->whole(0, UINT32_MAX);
  if (const auto given = extension.find("filter")) {
    view.filter = static_cast<Filter>(given->one_of(filters));
  }
  if (view.buffer >= buffers.size() || view.offset + view.length > buffers[view.buffer].size()) {
    extension.refuse("has data that runs past the end of its buffer");
  }
  if (!stride_suits(view)) extension["byteStride"].refuse("does not suit the mode and the filter");
  if (view.mode == Mode::triangles && view.count % 3 != 0) {
    extension["count"].refuse("must be a multiple of 3");
  }
  return view;
}

std::vector<std::uint8_t> MeshoptView::decode(std::span<const std::uint8_t> whole_buffer) const {
  constexpr std::array<decltype(&meshopt_decodeVertexBuffer), 3> decoders{
      meshopt_decodeVertexBuffer, meshopt_decodeIndexBuffer, meshopt_decodeIndexSequence};
  constexpr std::array filters{meshopt_decodeFilterOct, meshopt_decodeFilterQuat,
                               meshopt_decodeFilterExp};
  std::vector<std::uint8_t> bytes(decoded_bytes());
  const auto decoder = decoders[static_cast<std::size_t>(mode)];
  if (decoder(bytes.data(), count, stride, &whole_buffer[offset], length) != 0) return {};
  if (filter != Filter::none) {
    filters[static_cast<std::size_t>(filter) - 1](bytes.data(), count, stride);
  }
  return bytes;
}

}  // namespace pitwall

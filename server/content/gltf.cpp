#include "server/content/gltf.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "server/content/files.hpp"
#include "server/content/gltf_file.hpp"

// tinygltf parses the file but checks no index or range, so each is checked where it is used.
namespace pitwall {
namespace {

namespace gltf = tinygltf;
static_assert(std::endian::native == std::endian::little, "glTF's numbers are read in place");

[[noreturn]] void refuse_gltf(const std::string& cause) { throw std::runtime_error(cause); }

template <class T>
const T& gltf_item(const std::vector<T>& items, int index, std::string_view what) {
  if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
    refuse_gltf(fmt::format("names {} {}, but has {}", what, index, items.size()));
  }
  return items[index];
}

/// Serves a file's buffers from its own folder, up to the size limit of one file in all.
struct SideFiles {
  std::filesystem::path folder;
  std::size_t bytes_left = max_file_bytes;

  static bool exists(const std::string& name, void* self) {
    std::error_code unreadable;
    return is_regular_file(static_cast<SideFiles*>(self)->folder / name, unreadable);
  }
  static bool read(std::vector<unsigned char>* out, std::string* error, const std::string& name,
                   void* self) {
    SideFiles& files = *static_cast<SideFiles*>(self);
    auto bytes = read_file(files.folder / name, files.bytes_left);
    if (!bytes) {
      *error = bytes.error().cause;
      return false;
    }
    files.bytes_left -= bytes->size();
    *out = *std::move(bytes);
    return true;
  }
};

gltf::Model parse_gltf(const GltfFile& file, const std::filesystem::path& folder) {
  SideFiles files{folder};
  gltf::TinyGLTF parser;
  parser.SetFsCallbacks({SideFiles::exists, [](const std::string& name, void*) { return name; },
                         SideFiles::read, nullptr, &files});
  parser.SetImageLoader([](gltf::Image*, int, std::string*, std::string*, int, int,
                           const unsigned char*, int, void*) { return true; },
                        nullptr);
  gltf::Model model;
  std::string error;
  std::string warning;
  const auto size = static_cast<unsigned>(file.bytes.size());
  const auto* bytes = reinterpret_cast<const unsigned char*>(file.bytes.data());
  if (file.binary
          ? !parser.LoadBinaryFromMemory(&model, &error, &warning, bytes, size)
          : !parser.LoadASCIIFromString(&model, &error, &warning, file.bytes.data(), size, "")) {
    refuse_gltf(fmt::format("cannot be read: {:.200}", error.substr(0, error.find('\n'))));
  }
  return model;
}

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

std::uint32_t checked_index(double index, std::size_t count) {
  if (!(index >= 0 && index < static_cast<double>(count))) {
    refuse_gltf(fmt::format("names vertex {}, but has {}", index, count));
  }
  return static_cast<std::uint32_t>(index);
}

/// Bounds the work on a small file that uses the same data again and again.
class AccessorReader {
 public:
  explicit AccessorReader(const gltf::Model& model) : model_(model) {}

  std::vector<double> read(int index, int type) {
    const gltf::Accessor& accessor = gltf_item(model_.accessors, index, "accessor");
    if (accessor.type != type || accessor.count == 0) {
      refuse_gltf(fmt::format("accessor {} is empty or of the wrong type", index));
    }
    if (accessor.count > elements_left_) refuse_gltf("has too many vertices");
    elements_left_ -= accessor.count;
    const std::size_t width = gltf::GetNumComponentsInType(type);
    StoredRun run{accessor.bufferView,    accessor.byteOffset, accessor.count, width,
                  accessor.componentType, accessor.normalized};
    std::vector<double> numbers =
        run.view < 0 ? std::vector<double>(run.count * width) : read_run(model_, run);
    if (accessor.sparse.isSparse) patch(accessor, run, numbers);
    return numbers;
  }

 private:
  void patch(const gltf::Accessor& accessor, StoredRun run, std::vector<double>& numbers) const {
    const auto& sparse = accessor.sparse;
    run.view = sparse.values.bufferView;
    run.offset = sparse.values.byteOffset;
    run.count = checked_index(sparse.count - 1.0, accessor.count) + 1;
    const std::vector<double> values = read_run(model_, run);
    const std::vector<double> places = read_run(
        model_, {sparse.indices.bufferView, static_cast<std::size_t>(sparse.indices.byteOffset),
                 run.count, 1, sparse.indices.componentType, false});
    for (std::size_t i = 0; i < run.count; ++i) {
      std::copy_n(&values[i * run.width], run.width,
                  &numbers[checked_index(places[i], accessor.count) * run.width]);
    }
  }

  const gltf::Model& model_;
  std::size_t elements_left_ = 32 * Mesh::max_triangles;
};

struct Affine {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1}, origin;

  [[nodiscard]] Vec3 turn(Vec3 v) const { return x * v.x + y * v.y + z * v.z; }
  [[nodiscard]] Vec3 place(Vec3 v) const { return turn(v) + origin; }
  [[nodiscard]] bool mirrors() const { return dot(cross(x, y), z) < 0; }
  Affine operator*(const Affine& inner) const {
    return {turn(inner.x), turn(inner.y), turn(inner.z), place(inner.origin)};
  }
};

Affine transform_of(const gltf::Node& node) {
  const auto given = [](const std::vector<double>& numbers, std::size_t count) {
    if (!numbers.empty() && numbers.size() != count) refuse_gltf("has a malformed node transform");
    return !numbers.empty();
  };
  const auto vec3 = [](const double* at) { return Vec3{at[0], at[1], at[2]}; };
  if (given(node.matrix, 16)) {
    const double* columns = node.matrix.data();
    return {vec3(columns), vec3(columns + 4), vec3(columns + 8), vec3(columns + 12)};
  }
  const Vec3 scale = given(node.scale, 3) ? vec3(node.scale.data()) : Vec3{1, 1, 1};
  const std::vector<double>& q = node.rotation;
  const Quat turn = given(q, 4) ? normalized(Quat{q[0], q[1], q[2], q[3]}) : Quat{};
  return {rotate(turn, {scale.x, 0, 0}), rotate(turn, {0, scale.y, 0}),
          rotate(turn, {0, 0, scale.z}),
          given(node.translation, 3) ? vec3(node.translation.data()) : Vec3{}};
}

/// The nodes of the file's scene, or those with no parent if it has none.
std::vector<int> root_nodes(const gltf::Model& model) {
  if (!model.scenes.empty()) {
    return gltf_item(model.scenes, std::max(model.defaultScene, 0), "scene").nodes;
  }
  std::vector<int> roots(model.nodes.size());
  std::iota(roots.begin(), roots.end(), 0);
  for (const gltf::Node& node : model.nodes) {
    for (const int child : node.children) {
      gltf_item(model.nodes, child, "node");
      roots[child] = -1;
    }
  }
  std::erase(roots, -1);
  return roots;
}

struct PlacedMesh {
  int node;
  Affine transform;
};

std::vector<PlacedMesh> placed_meshes(const gltf::Model& model) {
  std::vector<PlacedMesh> found;
  std::vector<PlacedMesh> waiting;
  std::vector<bool> seen(model.nodes.size());
  for (const int root : root_nodes(model)) waiting.push_back({root});
  while (!waiting.empty()) {
    const auto [index, parent] = waiting.back();
    waiting.pop_back();
    const gltf::Node& node = gltf_item(model.nodes, index, "node");
    if (seen[index]) refuse_gltf(fmt::format("node {} has two parents, or is its own", index));
    seen[index] = true;
    if (node.extensions.contains("EXT_mesh_gpu_instancing")) {
      refuse_gltf("uses EXT_mesh_gpu_instancing; export it again without GPU instances");
    }
    const Affine transform = parent * transform_of(node);
    // A skinned mesh is taken in its bind pose, on which its node has no say.
    if (node.mesh >= 0) found.push_back({index, node.skin >= 0 ? Affine{} : transform});
    for (const int child : node.children) waiting.push_back({child, transform});
  }
  return found;
}

/// 0 for points and lines.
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

std::vector<Vec3> read_positions(AccessorReader& reader, const gltf::Primitive& primitive,
                                 const std::vector<double>& weights, const Affine& transform) {
  std::vector<double> numbers =
      reader.read(primitive.attributes.at("POSITION"), TINYGLTF_TYPE_VEC3);
  for (std::size_t i = 0; i < std::min(weights.size(), primitive.targets.size()); ++i) {
    if (weights[i] == 0 || !primitive.targets[i].contains("POSITION")) continue;
    const auto moves = reader.read(primitive.targets[i].at("POSITION"), TINYGLTF_TYPE_VEC3);
    if (moves.size() != numbers.size()) refuse_gltf("has a morph target of the wrong length");
    for (std::size_t k = 0; k < moves.size(); ++k) numbers[k] += weights[i] * moves[k];
  }
  std::vector<Vec3> positions;
  for (std::size_t i = 0; i < numbers.size(); i += 3) {
    positions.push_back(transform.place({numbers[i], numbers[i + 1], numbers[i + 2]}));
    if (!std::isfinite(length(positions.back()))) refuse_gltf("has a vertex that is not finite");
  }
  return positions;
}

std::vector<Mesh::Triangle> read_faces(AccessorReader& reader, const gltf::Primitive& primitive,
                                       std::size_t count, std::size_t vertices) {
  const std::vector<double> indices = primitive.indices >= 0
                                          ? reader.read(primitive.indices, TINYGLTF_TYPE_SCALAR)
                                          : std::vector<double>{};
  const auto corner = [&](std::size_t i) {
    return indices.empty() ? static_cast<std::uint32_t>(i) : checked_index(indices[i], vertices);
  };
  std::vector<Mesh::Triangle> triangles;
  for (std::size_t i = 0; i < count; ++i) {
    if (primitive.mode == TINYGLTF_MODE_TRIANGLES) {
      triangles.push_back({corner(3 * i), corner(3 * i + 1), corner(3 * i + 2)});
    } else if (primitive.mode == TINYGLTF_MODE_TRIANGLE_FAN) {
      triangles.push_back({corner(0), corner(i + 1), corner(i + 2)});
    } else if (corner(i) != corner(i + 1) && corner(i + 1) != corner(i + 2) &&
               corner(i) != corner(i + 2)) {  // A repeated corner only joins two strips.
      triangles.push_back({corner(i), corner(i + 1 + i % 2), corner(i + 2 - i % 2)});
    }
  }
  return triangles;
}

void check_triangle_total(const gltf::Model& model, const std::vector<PlacedMesh>& placed,
                          std::size_t most) {
  std::size_t total = 0;
  for (const PlacedMesh& each : placed) {
    const gltf::Mesh& mesh = gltf_item(model.meshes, model.nodes[each.node].mesh, "mesh");
    for (const gltf::Primitive& primitive : mesh.primitives) {
      total += std::clamp<std::size_t>(triangle_count(model, primitive), 1, most + 1);
      if (total > most) refuse_gltf(too_many_triangles(most));
    }
  }
}

std::vector<SubMesh> sub_meshes_of(const gltf::Model& model, std::size_t max_triangles) {
  const std::vector<PlacedMesh> placed = placed_meshes(model);
  check_triangle_total(model, placed, max_triangles);
  AccessorReader reader(model);
  std::vector<SubMesh> all;
  for (const auto& [index, transform] : placed) {
    const gltf::Node& node = model.nodes[index];
    const gltf::Mesh& mesh = model.meshes[node.mesh];
    for (const gltf::Primitive& primitive : mesh.primitives) {
      const std::size_t count = triangle_count(model, primitive);
      if (count == 0) continue;
      SubMesh sub{node.name.empty() ? fmt::format("node {}", index) : node.name.substr(0, 64),
                  index};
      sub.vertices = read_positions(reader, primitive,
                                    node.weights.empty() ? mesh.weights : node.weights, transform);
      sub.triangles = read_faces(reader, primitive, count, sub.vertices.size());
      if (transform.mirrors()) {
        for (Mesh::Triangle& triangle : sub.triangles) std::swap(triangle[1], triangle[2]);
      }
      all.push_back(std::move(sub));
    }
  }
  if (all.empty()) refuse_gltf("has no triangles in its scene");
  return all;
}

}  // namespace

Result<std::vector<SubMesh>> read_gltf(const std::filesystem::path& path,
                                       std::size_t max_triangles) {
  const Result<GltfFile> file = open_gltf_file(path);
  if (!file) return file.error();
  try {
    return sub_meshes_of(parse_gltf(*file, path.parent_path()), max_triangles);
  } catch (const std::runtime_error& refusal) {
    return Error{path.string(), refusal.what()};
  } catch (const std::out_of_range&) {
    return Error{path.string(), "has an empty buffer"};  // How tinygltf reports one.
  }
}

}  // namespace pitwall

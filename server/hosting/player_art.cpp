#include "server/hosting/player_art.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <random>
#include <set>

#include <fmt/core.h>
#include <boost/beast/zlib/inflate_stream.hpp>

#include "client/drawing/triangles.hpp"
#include "pitwall/protocol/art.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

constexpr double most_look_overhang = 0.05;
constexpr int silhouette_side = 32;

/// In the car's frame. Each three are a triangle, anticlockwise as seen from its front.
using Corners = std::vector<Vec3>;
/// Which cells of a grid over the car's box are covered.
using Silhouette = std::bitset<std::size_t{silhouette_side} * silhouette_side>;

struct Viewpoint {
  std::string_view name;
  Vec3 right;
  Vec3 up;
};
constexpr std::array<Viewpoint, 5> viewpoints{{{"behind", {1, 0, 0}, {0, 1, 0}},
                                               {"the front", {-1, 0, 0}, {0, 1, 0}},
                                               {"the left", {0, 0, 1}, {0, 1, 0}},
                                               {"the right", {0, 0, -1}, {0, 1, 0}},
                                               {"above", {1, 0, 0}, {0, 0, -1}}}};

Pose placement_in_car(const PartSpec& part) {
  const Pose mount = part.chassis_mount.value_or(Pose{});
  return Pose{mount.position, normalized(mount.rotation)} *
         inverse(Pose{part.part_mount.position, normalized(part.part_mount.rotation)});
}

void add_corners(Corners& corners, std::span<const Shape> shapes, const Pose& placement) {
  abi::cut_shapes(shapes, [&](const PitwallVertex& vertex) {
    corners.push_back(placement * Vec3{vertex.position.x, vertex.position.y, vertex.position.z});
  });
}

void add_corners(Corners& corners, const ArtSurface& surface, const Pose& placement) {
  const auto add = [&](std::size_t vertex) {
    const auto at = std::span(surface.positions).subspan(3 * vertex, 3);
    corners.push_back(placement * Vec3{at[0], at[1], at[2]});
  };
  std::ranges::for_each(surface.corners, add);
  if (surface.material.double_sided) {
    std::for_each(surface.corners.rbegin(), surface.corners.rend(), add);
  }
}

std::span<const ArtSurface> surfaces_of(const PartSpec& part) {
  return part.art != nullptr ? part.art->surfaces : std::span<const ArtSurface>();
}

/// A look meets nothing, so only this keeps it from hiding the race from the other players.
MaybeError check_overhang(const PartSpec& part, const CarMeasures& car) {
  const Pose placement = placement_in_car(part);
  Corners look;
  add_corners(look, part.look, placement);
  for (const ArtSurface& surface : surfaces_of(part)) add_corners(look, surface, placement);
  const auto is_between = [](double value, double lower, double upper) {
    return value >= lower - most_look_overhang && value <= upper + most_look_overhang;
  };
  const auto is_near = [&](Vec3 at) {
    return is_between(at.x, car.lower.x, car.upper.x) &&
           is_between(at.y, car.lower.y, car.upper.y) && is_between(at.z, car.lower.z, car.upper.z);
  };
  if (std::ranges::all_of(look, is_near)) return std::nullopt;
  return Error{"parts[" + part.name + "].look",
               fmt::format("reaches more than {:g} mm past the box round the car's shapes",
                           1000 * most_look_overhang)};
}

/// A point in each cell of a silhouette. The look decides where, so no look can be made of specks
/// that lie just on them.
std::vector<Vec3> sample_points(const Corners& look) {
  std::mt19937_64 random(hash_bytes(
      {reinterpret_cast<const std::uint8_t*>(look.data()), std::span(look).size_bytes()}));
  const auto fraction = [&] { return static_cast<double>(random() >> 11) * 0x1p-53; };
  std::vector<Vec3> points;
  for (int y = 0; y < silhouette_side; ++y) {
    for (int x = 0; x < silhouette_side; ++x) points.push_back({x + fraction(), y + fraction(), 0});
  }
  return points;
}

/// Of the triangles that face the viewpoint.
Silhouette silhouette_of(const Corners& corners, const CarMeasures& car, const Viewpoint& from,
                         const std::vector<Vec3>& samples) {
  const auto in_cells = [&](Vec3 at, Vec3 axis) {
    const double extent = std::abs(dot(car.upper - car.lower, axis));
    return silhouette_side * (0.5 + dot(at - (car.lower + car.upper) / 2, axis) / extent);
  };
  const auto project = [&](Vec3 at) {
    return Vec3{in_cells(at, from.right), in_cells(at, from.up), 0};
  };
  const auto cells_spanning = [](std::initializer_list<double> places) {
    const auto cell = [](double place) {
      return static_cast<std::size_t>(std::clamp(place, 0.0, silhouette_side - 1.0));
    };
    return std::pair(cell(std::min(places)), cell(std::max(places)));
  };
  Silhouette covered;
  for (std::size_t first = 0; first < corners.size(); first += 3) {
    const Vec3 a = project(corners[first]);
    const Vec3 b = project(corners[first + 1]);
    const Vec3 c = project(corners[first + 2]);
    if (cross(b - a, c - a).z <= 0) continue;
    const auto [left, right] = cells_spanning({a.x, b.x, c.x});
    const auto [bottom, top] = cells_spanning({a.y, b.y, c.y});
    for (std::size_t y = bottom; y <= top; ++y) {
      for (std::size_t x = left; x <= right; ++x) {
        const std::size_t cell = y * silhouette_side + x;
        const Vec3 at = samples[cell];
        covered[cell] =
            covered[cell] || (cross(b - a, at - a).z >= 0 && cross(c - b, at - b).z >= 0 &&
                              cross(a - c, at - c).z >= 0);
      }
    }
  }
  return covered;
}

/// No image is decoded here, so a surface that may have holes counts for nothing.
MaybeError check_visibility(const CarSpec& car, const CarMeasures& measures) {
  Corners colliders;
  Corners opaque;
  for (const PartSpec& part : car.parts) {
    const Pose placement = placement_in_car(part);
    add_corners(colliders, part.shapes, placement);
    add_corners(opaque, part.look.empty() && part.art == nullptr ? part.shapes : part.look,
                placement);
    for (const ArtSurface& surface : surfaces_of(part)) {
      if (surface.material.alpha_mode == AlphaMode::opaque) add_corners(opaque, surface, placement);
    }
  }
  const std::vector<Vec3> samples = sample_points(opaque);
  for (const Viewpoint& from : viewpoints) {
    const Silhouette whole = silhouette_of(colliders, measures, from, samples);
    const Silhouette shown = whole & silhouette_of(opaque, measures, from, samples);
    if (4 * shown.count() >= whole.count()) continue;
    return Error{"parts",
                 fmt::format("seen from {}, their looks show {}% of the car, and the least "
                             "is 25%; only surfaces whose alpha mode is OPAQUE count",
                             from.name, 100 * shown.count() / whole.count())};
  }
  return std::nullopt;
}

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
  const Result<CarMeasures> measures = measure_car(car);
  if (!measures) return measures.error();
  std::set<const ArtImage*> seen{nullptr};
  for (const PartSpec& part : car.parts) {
    if (MaybeError error = check_overhang(part, *measures)) return error;
    for (const ArtSurface& surface : surfaces_of(part)) {
      for (const ArtTexture& texture : surface.material.textures) {
        const ArtImage* image = texture.image.get();
        if (!seen.insert(image).second || image->format != ImageFormat::png) continue;
        if (unpacks_within_its_size(*image)) continue;
        return Error{"parts[" + part.name + "].look",
                     "a PNG is damaged, or unpacks to more than its pixels need"};
      }
    }
  }
  return check_visibility(car, *measures);
}

}  // namespace pitwall

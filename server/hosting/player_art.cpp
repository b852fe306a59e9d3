#include "server/hosting/player_art.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include <fmt/core.h>
#include <boost/beast/zlib/inflate_stream.hpp>

#include "pitwall/protocol/art.hpp"

namespace pitwall {
namespace {

constexpr double most_look_overhang = 0.05;

std::vector<Vec3> corners_round(Vec3 half) {
  std::vector<Vec3> corners;
  for (const double x : {-half.x, half.x}) {
    for (const double y : {-half.y, half.y}) {
      corners.insert(corners.end(), {{x, y, -half.z}, {x, y, half.z}});
    }
  }
  return corners;
}

// Points whose hull holds a shape.
std::vector<Vec3> outline_of(const Box& box) { return corners_round(box.size / 2); }
std::vector<Vec3> outline_of(const Cylinder& cylinder) {
  return corners_round({cylinder.width / 2, cylinder.radius, cylinder.radius});
}
std::vector<Vec3> outline_of(const Capsule& capsule) {
  const double radius = std::abs(capsule.radius);
  return corners_round({std::abs(capsule.length) / 2 + radius, radius, radius});
}
std::vector<Vec3> outline_of(const Sphere& sphere) { return outline_of(Capsule{sphere.radius, 0}); }
std::vector<Vec3> outline_of(const Hull& hull) { return hull.vertices; }
std::vector<Vec3> outline_of(const Mesh& mesh) {
  return {mesh.vertices().begin(), mesh.vertices().end()};
}

bool stays_near_its_car(const PartSpec& part, const CarMeasures& car) {
  const Pose mount = part.chassis_mount.value_or(Pose{});
  const Pose placement =
      Pose{mount.position, normalized(mount.rotation)} *
      inverse(Pose{part.part_mount.position, normalized(part.part_mount.rotation)});
  const auto is_between = [](double value, double lower, double upper) {
    return value >= lower - most_look_overhang && value <= upper + most_look_overhang;
  };
  const auto is_near = [&](Vec3 in_part) {
    const auto [x, y, z] = placement * in_part;
    return is_between(x, car.lower.x, car.upper.x) && is_between(y, car.lower.y, car.upper.y) &&
           is_between(z, car.lower.z, car.upper.z);
  };
  for (const Shape& shape : part.look) {
    const std::vector<Vec3> outline =
        std::visit([](const auto& geometry) { return outline_of(geometry); }, shape.geometry);
    if (!std::ranges::all_of(outline, [&](Vec3 point) { return is_near(shape.pose * point); })) {
      return false;
    }
  }
  if (part.art == nullptr) return true;
  for (const ArtSurface& surface : part.art->surfaces) {
    const std::vector<float>& at = surface.positions;
    for (std::size_t i = 0; i < at.size(); i += 3) {
      if (!is_near({at[i], at[i + 1], at[i + 2]})) return false;
    }
  }
  return true;
}

/// A look meets nothing, so only this keeps it from hiding the race from the other players.
MaybeError check_look_sizes(const CarSpec& car) {
  const Result<CarMeasures> measures = measure_car(car);
  if (!measures) return measures.error();
  for (const PartSpec& part : car.parts) {
    if (stays_near_its_car(part, *measures)) continue;
    return Error{"parts[" + part.name + "].look",
                 fmt::format("reaches more than {:g} mm past the box round the car's shapes",
                             1000 * most_look_overhang)};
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
  if (MaybeError error = check_look_sizes(car)) return error;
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

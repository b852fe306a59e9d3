#pragma once

#include <cmath>
#include <initializer_list>
#include <string>
#include <string_view>

#include "pitwall/sim/geometry.hpp"
#include "pitwall/sim/result.hpp"
#include "sim/math/number_text.hpp"

// Checks on numbers from outside. Each is written so that NaN fails it.
namespace pitwall {

inline constexpr double max_coordinate = 1e6;
inline constexpr double max_speed = 1e4;  ///< m/s or rad/s

inline MaybeError check_range(std::string_view field, double value, double least, double most) {
  if (value >= least && value <= most) return std::nullopt;
  return Error{std::string(field), "must be from " + number_text(least) + " to " +
                                       number_text(most) + ", not " +
                                       (std::isnan(value) ? "NaN" : number_text(value))};
}

inline MaybeError first_error(std::initializer_list<MaybeError> errors) {
  for (const MaybeError& error : errors) {
    if (error) return error;
  }
  return std::nullopt;
}

inline MaybeError within(const std::string& parent, const MaybeError& error) {
  return error ? MaybeError(error->within(parent)) : std::nullopt;
}

inline MaybeError check_vector(std::string_view field, Vec3 v, double most = max_coordinate) {
  return first_error({check_range(field, v.x, -most, most), check_range(field, v.y, -most, most),
                      check_range(field, v.z, -most, most)});
}

/// A rotation need not have unit length, but must have some.
inline MaybeError check_pose(const Pose& pose) {
  if (auto error = check_vector("position", pose.position)) return error;
  const Quat q = pose.rotation;
  const double norm = q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w;
  if (norm > 1e-12 && norm < 1e12) return std::nullopt;
  return Error{"rotation", "must be a finite quaternion that is not zero; no turn is [0, 0, 0, 1]"};
}

inline Pose normalized(const Pose& pose) { return {pose.position, normalized(pose.rotation)}; }

/// `list[name]`, the path of a named item.
inline std::string item_path(std::string_view list, std::string_view name) {
  return std::string(list) + "[" + std::string(name) + "]";
}

}  // namespace pitwall

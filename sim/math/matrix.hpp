#pragma once

#include <algorithm>
#include <cmath>

#include "pitwall/sim/geometry.hpp"

namespace pitwall {

constexpr double squared(double a) { return a * a; }
constexpr double squared(Vec3 a) { return dot(a, a); }
inline Vec3 absolute(Vec3 a) { return {std::abs(a.x), std::abs(a.y), std::abs(a.z)}; }
constexpr double component(Vec3 a, int axis) { return axis == 0 ? a.x : axis == 1 ? a.y : a.z; }

/// What is left of `a` without its part along the unit vector `axis`.
constexpr Vec3 across(Vec3 a, Vec3 axis) { return a - axis * dot(a, axis); }

/// A unit vector across the unit vector `a`: as near to +X as can be, else to +Z.
inline Vec3 perpendicular(Vec3 a) {
  return normalized(across(std::abs(a.x) < 0.8 ? Vec3{1, 0, 0} : Vec3{0, 0, 1}, a));
}

/// Its columns. The identity unless given.
struct Mat3 {
  Vec3 x{1, 0, 0}, y{0, 1, 0}, z{0, 0, 1};
};

constexpr Vec3 operator*(const Mat3& m, Vec3 v) { return m.x * v.x + m.y * v.y + m.z * v.z; }
[[gnu::always_inline]] constexpr Mat3 operator*(const Mat3& a, const Mat3& b) {
  return {a * b.x, a * b.y, a * b.z};
}
constexpr Mat3 operator*(const Mat3& m, double s) { return {m.x * s, m.y * s, m.z * s}; }
constexpr Mat3 operator+(const Mat3& a, const Mat3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
constexpr Mat3 operator-(const Mat3& a, const Mat3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
constexpr Vec3 column(const Mat3& m, int axis) { return axis == 0 ? m.x : axis == 1 ? m.y : m.z; }
constexpr Mat3 diagonal(Vec3 d) { return {{d.x, 0, 0}, {0, d.y, 0}, {0, 0, d.z}}; }
constexpr Mat3 outer(Vec3 a, Vec3 b) { return {a * b.x, a * b.y, a * b.z}; }
constexpr double trace(const Mat3& m) { return m.x.x + m.y.y + m.z.z; }

/// The matrix of `cross(a, _)`.
constexpr Mat3 skew(Vec3 a) { return {{0, a.z, -a.y}, {-a.z, 0, a.x}, {a.y, -a.x, 0}}; }

constexpr Mat3 transposed(const Mat3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

/// `transposed(m) * v`, which undoes a rotation.
constexpr Vec3 unrotate(const Mat3& m, Vec3 v) { return {dot(m.x, v), dot(m.y, v), dot(m.z, v)}; }

/// The x for which `m * x = b`.
constexpr Vec3 solve(const Mat3& m, Vec3 b) {
  const Vec3 yz = cross(m.y, m.z);
  return Vec3{dot(b, yz), dot(b, cross(m.z, m.x)), dot(b, cross(m.x, m.y))} / dot(m.x, yz);
}

constexpr Mat3 matrix_of(Quat q) {
  return {
      {1 - 2 * (q.y * q.y + q.z * q.z), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)},
      {2 * (q.x * q.y - q.z * q.w), 1 - 2 * (q.x * q.x + q.z * q.z), 2 * (q.y * q.z + q.x * q.w)},
      {2 * (q.x * q.z + q.y * q.w), 2 * (q.y * q.z - q.x * q.w), 1 - 2 * (q.x * q.x + q.y * q.y)}};
}

/// A pose with its rotation as a matrix, for moving many points.
struct Frame {
  Mat3 axes;
  Vec3 origin;
};

constexpr Frame frame_of(const Pose& pose) { return {matrix_of(pose.rotation), pose.position}; }
constexpr Vec3 operator*(const Frame& f, Vec3 point) { return f.origin + f.axes * point; }
constexpr Frame operator*(const Frame& a, const Frame& b) {
  return {a.axes * b.axes, a * b.origin};
}
constexpr Vec3 to_local(const Frame& f, Vec3 point) { return unrotate(f.axes, point - f.origin); }

/// `b` as seen from `a`. Subtracting the origins first keeps it exact far from the world's origin.
[[gnu::always_inline]] constexpr Frame to_local(const Frame& a, const Frame& b) {
  return {transposed(a.axes) * b.axes, to_local(a, b.origin)};
}

}  // namespace pitwall

#pragma once

#include <cmath>

// SI units. Right-handed, +Y up; a car's nose is -Z and its right is +X.
//
// The linker keeps one copy of a function that is not inlined. The library must never call the
// host's, which other flags may round differently, so each here is always inlined.
namespace pitwall {

inline constexpr double pi = 3.141592653589793;
[[gnu::always_inline]] constexpr double radians(double angle_deg) { return angle_deg * (pi / 180); }
[[gnu::always_inline]] constexpr double degrees(double angle) { return angle * (180 / pi); }

// Our own trigonometry: the platform's differs in the last bit from one library to the next.
double sine(double angle);
double cosine(double angle);
double arctangent(double y, double x);

struct Vec3 {
  double x = 0, y = 0, z = 0;
  bool operator==(const Vec3&) const = default;
};

[[gnu::always_inline]] constexpr Vec3 operator+(Vec3 a, Vec3 b) {
  return {a.x + b.x, a.y + b.y, a.z + b.z};
}
[[gnu::always_inline]] constexpr Vec3 operator-(Vec3 a, Vec3 b) {
  return {a.x - b.x, a.y - b.y, a.z - b.z};
}
[[gnu::always_inline]] constexpr Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
[[gnu::always_inline]] constexpr Vec3 operator*(Vec3 a, double s) {
  return {a.x * s, a.y * s, a.z * s};
}
[[gnu::always_inline]] constexpr Vec3 operator*(double s, Vec3 a) { return a * s; }
[[gnu::always_inline]] constexpr Vec3 operator/(Vec3 a, double s) { return a * (1 / s); }
[[gnu::always_inline]] constexpr Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
[[gnu::always_inline]] constexpr Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }
[[gnu::always_inline]] constexpr double dot(Vec3 a, Vec3 b) {
  return a.x * b.x + a.y * b.y + a.z * b.z;
}
[[gnu::always_inline]] constexpr Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
[[gnu::always_inline]] inline double length(Vec3 a) { return std::sqrt(dot(a, a)); }

/// The unit vector along `a`, or `fallback` where `a` has no direction.
[[gnu::always_inline]] inline Vec3 normalized(Vec3 a, Vec3 fallback = {0, 1, 0}) {
  const double squared = dot(a, a);
  return squared > 1e-60 ? a / std::sqrt(squared) : fallback;
}

struct Quat {
  double x = 0, y = 0, z = 0, w = 1;
  bool operator==(const Quat&) const = default;
};

[[gnu::always_inline]] constexpr Quat operator*(Quat a, Quat b) {
  return {
      a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y + a.y * b.w + a.z * b.x - a.x * b.z,
      a.w * b.z + a.z * b.w + a.x * b.y - a.y * b.x, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}
[[gnu::always_inline]] constexpr Quat inverse(Quat q) { return {-q.x, -q.y, -q.z, q.w}; }
[[gnu::always_inline]] constexpr Vec3 rotate(Quat q, Vec3 v) {
  const Vec3 axis{q.x, q.y, q.z};
  const Vec3 t = 2 * cross(axis, v);
  return v + q.w * t + cross(axis, t);
}
[[gnu::always_inline]] inline Quat normalized(Quat q) {
  const double s = 1 / std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return {q.x * s, q.y * s, q.z * s, q.w * s};
}

/// A right-handed turn about `turn`, by its length in radians.
Quat rotation_by(Vec3 turn);
/// The rotation that takes +X, +Y and +Z to three orthonormal, right-handed axes.
Quat rotation_to_axes(Vec3 x, Vec3 y, Vec3 z);

struct Pose {
  Vec3 position;
  Quat rotation;
  bool operator==(const Pose&) const = default;
};

[[gnu::always_inline]] constexpr Vec3 operator*(const Pose& pose, Vec3 point) {
  return pose.position + rotate(pose.rotation, point);
}
[[gnu::always_inline]] constexpr Pose operator*(const Pose& outer, const Pose& inner) {
  return {outer * inner.position, outer.rotation * inner.rotation};
}
[[gnu::always_inline]] constexpr Pose inverse(const Pose& pose) {
  return {-rotate(inverse(pose.rotation), pose.position), inverse(pose.rotation)};
}

}  // namespace pitwall

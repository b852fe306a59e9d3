#pragma once

#include "sim/math/matrix.hpp"

namespace pitwall {

/// A vector of floats, or one for each of several lanes. Give it `{}` to make it 0.
template <class T>
struct Triple {
  T x, y, z;

  friend Triple operator+(Triple a, Triple b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
  friend Triple operator-(Triple a, Triple b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
  friend Triple operator-(Triple a) { return {-a.x, -a.y, -a.z}; }
  friend Triple operator*(Triple a, T s) { return {a.x * s, a.y * s, a.z * s}; }
  friend T dot(Triple a, Triple b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
  friend Triple cross(Triple a, Triple b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
  }
};

using Float3 = Triple<float>;

inline Float3 narrowed(Vec3 a) {
  return {static_cast<float>(a.x), static_cast<float>(a.y), static_cast<float>(a.z)};
}
inline Vec3 widened(Float3 a) { return {a.x, a.y, a.z}; }

/// A rotation, by its columns.
template <class T>
struct Axes {
  Triple<T> x, y, z;

  friend Triple<T> operator*(const Axes& m, Triple<T> v) {
    return m.x * v.x + m.y * v.y + m.z * v.z;
  }
  /// The reverse rotation of `v`.
  [[nodiscard]] Triple<T> undo(Triple<T> v) const { return {dot(x, v), dot(y, v), dot(z, v)}; }
};

inline Axes<float> narrowed(const Mat3& m) { return {narrowed(m.x), narrowed(m.y), narrowed(m.z)}; }

}  // namespace pitwall

#pragma once

#include <optional>
#include <span>
#include <vector>

#include "sim/race/route.hpp"

namespace pitwall {

/// From `start` to `end` as u goes from 0 to 1, with the given rates at each end.
template <class T>
struct Hermite {
  T start, start_rate, end, end_rate;

  // Written as offsets from `start`, so that a constant stays exactly constant.
  [[nodiscard]] T at(double u) const {
    return start + (end - start) * (u * u * (3 - 2 * u)) + start_rate * (u * (1 - u) * (1 - u)) +
           end_rate * (u * u * (u - 1));
  }
  [[nodiscard]] T rate(double u) const {
    return (end - start) * (6 * u * (1 - u)) + start_rate * ((1 - u) * (1 - 3 * u)) +
           end_rate * (u * (3 * u - 2));
  }
};

/// The road from one point to the next.
struct SplineSpan {
  [[nodiscard]] Section at(double u) const;

  std::size_t point = 0;
  bool gap = false;
  Hermite<Vec3> centre{};
  Hermite<double> width{}, bank{}, wall_height{};
  /// The road's normal at the start, before any bank. Empty where the road is level from side to
  /// side all along the span.
  std::optional<Vec3> up;
  Hermite<double> twist{};  ///< About the road's direction, from `up` carried along without any.
};

/// The directions in which a branch leaves the main route and rejoins it.
struct SplineEnds {
  Vec3 first;
  Vec3 last;
};

/// A centripetal Catmull-Rom spline. No two neighbours among `points` may coincide. An error names
/// its point by `field`.
Result<std::vector<SplineSpan>> fit_spline(std::span<const RoutePoint> points, bool closed,
                                           const std::optional<SplineEnds>& ends,
                                           const PointNames& field);

}  // namespace pitwall

// Coulomb friction in a round cone. With b the slip that no friction would leave, find x, no longer
// than the limit, for which the slip b + K x is zero or points straight against x. So
//
//   x = -(K + s)^-1 b,   with s = 0 or |x| = limit.
//
// Scaling the answer for s = 0 onto the cone would be wrong: a wheel is far lighter along its
// rolling direction than across it, so that answer does not oppose the slip.
#pragma once

#include "sim/math/lanes.hpp"

namespace pitwall {

template <int Width>
struct FrictionProblem {
  using L = Lanes<Width>;
  using Float = typename L::Float;

  struct Pair {
    Float u, v;
  };

  Float k11, k12, k22;

  /// (K + shift)^-1 b
  [[nodiscard]] Pair divide(Pair b, Float shift) const {
    const Float d1 = k11 + shift;
    const Float d2 = k22 + shift;
    const Float scale = L::inverse(d1 * d2 - k12 * k12);
    return {(d2 * b.u - k12 * b.v) * scale, (d1 * b.v - k12 * b.u) * scale};
  }

  [[nodiscard]] Pair solve(Pair slip, Pair start, Float limit) const {
    const Pair wanted{k11 * start.u + k12 * start.v - slip.u,
                      k12 * start.u + k22 * start.v - slip.v};
    const Pair stuck = divide(wanted, Float{});
    const auto slides = dot(stuck, stuck) > limit * limit;
    if (!L::any(slides)) return stuck;

    // Newton's method on 1 / |x|, which is almost linear in s, from below. Past `greatest`, s no
    // longer changes the direction of x.
    const Float greatest = 1e6F * (k11 + k22);
    const Float curvature = 1.0F / L::max(limit, L::all(1e-20F));
    Float shift =
        L::clamp(L::sqrt(dot(wanted, wanted)) * curvature - (k11 + k22), Float{}, greatest);
    Pair x = divide(wanted, shift);
    for (int step = 0; step < 3; ++step) {
      const Float size = dot(x, x);
      const Float excess = L::sqrt(size) * curvature - 1.0F;
      shift = L::clamp(shift + excess * (size * L::inverse(dot(x, divide(x, shift)))), Float{},
                       greatest);
      x = divide(wanted, shift);
    }
    const Float scale = limit * L::inverse(L::sqrt(dot(x, x)));
    return {slides ? x.u * scale : stuck.u, slides ? x.v * scale : stuck.v};
  }

  static Float dot(Pair a, Pair b) { return a.u * b.u + a.v * b.v; }
};

}  // namespace pitwall

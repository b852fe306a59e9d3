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

  /// K^-1 b
  [[nodiscard]] Pair divide(Pair b) const {
    const Float scale = L::inverse(k11 * k22 - k12 * k12);
    const Pair direction = adjugate(b, Float{});
    return {direction.u * scale, direction.v * scale};
  }

  [[nodiscard]] Pair solve(Pair slip, Pair start, Float limit) const {
    const Pair wanted{k11 * start.u + k12 * start.v - slip.u,
                      k12 * start.u + k22 * start.v - slip.v};
    // Most batches have a lane with no load, which must not cost them the search below.
    const auto loaded = limit > 0.0F;
    const Pair free = divide(wanted);
    const Pair stuck{L::only(loaded, free.u), L::only(loaded, free.v)};
    const auto slides = dot(stuck, stuck) > limit * limit;
    if (!L::any(slides)) return stuck;

    // Scaled so that nothing overflows.
    const Float per_trace = L::inverse(k11 + k22);
    const FrictionProblem unit{k11 * per_trace, k12 * per_trace, k22 * per_trace};
    const Float size = L::sqrt(dot(wanted, wanted));
    const Float per_size = L::inverse(size);
    const Float excess = size * (per_trace / L::max(limit, L::all(1e-20F)));
    const Pair x = unit.sliding_direction({wanted.u * per_size, wanted.v * per_size}, excess);
    const Float scale = limit * L::inverse(L::sqrt(dot(x, x)));
    return {slides ? x.u * scale : stuck.u, slides ? x.v * scale : stuck.v};
  }

  /// For a K of trace 1, a unit b, and a limit of 1 / `excess`. Newton's method on 1 / |x|, which
  /// is almost linear in s, from below.
  [[nodiscard]] Pair sliding_direction(Pair b, Float excess) const {
    // Past this, s no longer changes the direction of x.
    const Float greatest = L::all(1e6F);
    excess = L::min(excess, greatest);
    Float shift = L::max(excess - 1.0F, Float{});
    for (int step = 0; step < 3; ++step) {
      const Pair x = adjugate(b, shift);
      const Float size = dot(x, x);
      const Float determinant = (k11 + shift) * (k22 + shift) - k12 * k12;
      const Float slope = size * L::inverse(dot(x, adjugate(x, shift)));
      shift = L::clamp(shift + (L::sqrt(size) * excess - determinant) * slope, Float{}, greatest);
    }
    return adjugate(b, shift);
  }

  /// (K + shift)^-1 b, times the determinant.
  [[nodiscard]] Pair adjugate(Pair b, Float shift) const {
    return {(k22 + shift) * b.u - k12 * b.v, (k11 + shift) * b.v - k12 * b.u};
  }

  static Float dot(Pair a, Pair b) { return a.u * b.u + a.v * b.v; }
};

}  // namespace pitwall

// The contact order rule. For the active points of one manifold, find impulses x >= 0 for which
//
//   w = speed + K (x - start) + softness x >= 0,   and each point has x = 0 or w = 0.
#pragma once

#include "sim/math/lanes.hpp"

namespace pitwall {

template <int Width, int Points>
struct NormalProblem {
  using L = Lanes<Width>;
  using Float = typename L::Float;
  using Mask = typename L::Mask;

  struct Impulses {
    Float at[Points];
  };

  Float k[Points][Points];
  Float softness[Points];
  Float speed[Points];  ///< With the bias.
  Mask active[Points];
  Impulses start;

  /// Policy 0 goes point by point; under policy 1 no point comes first.
  [[nodiscard]] Impulses solve(int order_policy) const {
    Impulses result = sweep<false>();
    if (order_policy == 0) return result;
    Float count{};
    for (int i = 0; i < Points; ++i) count += L::only(active[i], L::all(1));
    if (Points > 2 && L::any(count > 2.0F)) {
      const Impulses backward = sweep<true>();
      for (int i = 0; i < Points; ++i) {
        result.at[i] = count > 2.0F ? (result.at[i] + backward.at[i]) * 0.5F : result.at[i];
      }
    }
    if (L::any(count == 2.0F)) solve_pair(count == 2.0F, result);
    return result;
  }

 private:
  template <bool Backward>
  [[nodiscard]] Impulses sweep() const {
    Impulses x = start;
    Float change[Points];
    for (int turn = 0; turn < Points; ++turn) {
      const int i = Backward ? Points - 1 - turn : turn;
      Float w = speed[i] + softness[i] * start.at[i];
      for (int earlier = 0; earlier < turn; ++earlier) {
        w += k[i][Backward ? Points - 1 - earlier : earlier] * change[earlier];
      }
      const Float solved = L::max(start.at[i] - w * L::inverse(k[i][i] + softness[i]), Float{});
      x.at[i] = active[i] ? solved : start.at[i];
      change[turn] = x.at[i] - start.at[i];
    }
    return x;
  }

  /// Exact, in the lanes `wanted`, whose two active points may be any two.
  void solve_pair(Mask wanted, Impulses& result) const {
    Mask first[Points];
    Mask second[Points];
    Mask seen{};
    Float k11{}, k12{}, k22{}, b1{}, b2{};
    for (int i = 0; i < Points; ++i) {
      // Of only two points, both are active in every lane that is wanted.
      const auto is_active = [&](int j) { return Points == 2 ? !Mask{} : active[j]; };
      first[i] = L::both(is_active(i), !seen);
      second[i] = L::both(is_active(i), seen);
      seen = L::either(seen, is_active(i));
      Float unloaded = speed[i];
      for (int j = 0; j < Points; ++j) unloaded -= L::only(is_active(j), k[i][j] * start.at[j]);
      k11 = first[i] ? k[i][i] + softness[i] : k11;
      k22 = second[i] ? k[i][i] + softness[i] : k22;
      b1 = first[i] ? unloaded : b1;
      b2 = second[i] ? unloaded : b2;
      for (int j = 0; j < i; ++j) k12 = L::both(first[j], second[i]) ? k[i][j] : k12;
    }
    const Float determinant = k11 * k22 - k12 * k12;
    // These three wait for no velocity.
    const Float per_determinant = 1.0F / determinant;
    const Float per_k11 = 1.0F / k11;
    const Float per_k22 = 1.0F / k22;
    const Float both1 = (k12 * b2 - k22 * b1) * per_determinant;
    const Float both2 = (k12 * b1 - k11 * b2) * per_determinant;
    const Float alone1 = -b1 * per_k11;
    const Float alone2 = -b2 * per_k22;
    const Mask both = L::both(both1 >= 0.0F, both2 >= 0.0F);
    const Mask only_first = L::both(alone1 >= 0.0F, k12 * alone1 + b2 >= 0.0F);
    const Mask only_second = L::both(alone2 >= 0.0F, k12 * alone2 + b1 >= 0.0F);
    const Mask neither = L::both(b1 >= 0.0F, b2 >= 0.0F);
    const Float x1 = both ? both1 : L::only(only_first, alone1);
    const Float x2 = both ? both2 : L::only(L::both(!only_first, only_second), alone2);

    // Where rounding rejects all four, the point-by-point answer stands.
    const Mask found = L::either(L::either(both, neither), L::either(only_first, only_second));
    const Mask use = L::both(L::both(wanted, found), determinant > 0.01F * (k11 * k22));
    for (int i = 0; i < Points; ++i) {
      result.at[i] = L::both(use, active[i]) ? (first[i] ? x1 : x2) : result.at[i];
    }
  }
};

}  // namespace pitwall

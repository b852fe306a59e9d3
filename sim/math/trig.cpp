#include <array>
#include <cmath>

#include "pitwall/sim/geometry.hpp"

namespace pitwall {
namespace {

// Taylor series in Horner form, for |x| <= pi/4, where eight terms reach double precision.
double sine_near_zero(double x) {
  double sum = 1;
  for (const double step : {1. / (16 * 17), 1. / (14 * 15), 1. / (12 * 13), 1. / (10 * 11),
                            1. / (8 * 9), 1. / (6 * 7), 1. / (4 * 5), 1. / (2 * 3)}) {
    sum = 1 - x * x * step * sum;
  }
  return x * sum;
}

double cosine_near_zero(double x) {
  double sum = 1;
  for (const double step : {1. / (15 * 16), 1. / (13 * 14), 1. / (11 * 12), 1. / (9 * 10),
                            1. / (7 * 8), 1. / (5 * 6), 1. / (3 * 4), 1. / (1 * 2)}) {
    sum = 1 - x * x * step * sum;
  }
  return sum;
}

double sine_after_quarter_turns(double angle, double extra_quarters) {
  // Pi/2 in two pieces, so that taking whole quarters away loses no digits.
  constexpr double half_pi_high = 1.5707963267341256;
  constexpr double half_pi_low = 6.077100506506192e-11;
  const double quarters = std::floor(angle * (2 / pi) + 0.5);
  const double rest = (angle - quarters * half_pi_high) - quarters * half_pi_low;
  const double total = quarters + extra_quarters;
  const double quadrant = total - 4 * std::floor(total / 4);
  if (quadrant == 0) return sine_near_zero(rest);
  if (quadrant == 1) return cosine_near_zero(rest);
  return quadrant == 2 ? -sine_near_zero(rest) : -cosine_near_zero(rest);
}

// For 0 <= t <= 1. Halving the angle at most twice brings t under 0.2, where the series is short.
double arctangent_of_ratio(double t) {
  if (t < 1e-3) return t * (1 - t * t * (1. / 3 - t * t * (1. / 5)));
  double halvings = 1;
  for (; t > 0.2; halvings *= 2) t = t / (1 + std::sqrt(1 + t * t));
  double sum = 0;
  for (const double term : {1. / 23, 1. / 21, 1. / 19, 1. / 17, 1. / 15, 1. / 13, 1. / 11, 1. / 9,
                            1. / 7, 1. / 5, 1. / 3, 1.}) {
    sum = term - t * t * sum;
  }
  return halvings * t * sum;
}

}  // namespace

double sine(double angle) { return sine_after_quarter_turns(angle, 0); }
double cosine(double angle) { return sine_after_quarter_turns(angle, 1); }

double arctangent(double y, double x) {
  const double rise = std::abs(y);
  const double run = std::abs(x);
  if (rise == 0 && run == 0) return 0;
  double angle =
      rise <= run ? arctangent_of_ratio(rise / run) : pi / 2 - arctangent_of_ratio(run / rise);
  if (x < 0) angle = pi - angle;
  return y < 0 ? -angle : angle;
}

Quat rotation_by(Vec3 turn) {
  const double squared = dot(turn, turn);
  if (squared < 1e-5) {
    const Vec3 v = turn * (0.5 - squared * (1. / 48 - squared * (1. / 3840)));
    return {v.x, v.y, v.z, 1 - squared * (1. / 8 - squared * (1. / 384))};
  }
  const double angle = std::sqrt(squared);
  const Vec3 v = turn * (sine(angle / 2) / angle);
  return {v.x, v.y, v.z, cosine(angle / 2)};
}

Quat rotation_to_axes(Vec3 x, Vec3 y, Vec3 z) {
  // Each candidate is the answer times one of its own components; the largest is the most exact.
  const std::array<Quat, 4> scaled{{{y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
                                    {1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y},
                                    {y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z},
                                    {z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x}}};
  const std::array<double, 4> size{scaled[0].w, scaled[1].x, scaled[2].y, scaled[3].z};
  std::size_t best = 0;
  for (std::size_t i = 1; i < size.size(); ++i) {
    if (size[i] > size[best]) best = i;
  }
  return normalized(scaled[best]);
}

}  // namespace pitwall

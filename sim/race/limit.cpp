#include "sim/race/limit.hpp"

#include <cmath>

#include "sim/math/number_text.hpp"

namespace pitwall {
namespace {

std::string allowed_range(const RaceLimit& limit) {
  if (limit.most == no_most) return "no less than " + limit_figure(limit.least);
  if (limit.least == 0) return "at most " + limit_figure(limit.most);
  if (limit.least == limit.most) return limit_figure(limit.most);
  return limit_figure(limit.least) + " to " + limit_figure(limit.most);
}

}  // namespace

std::string limit_figure(double value) { return number_text(std::floor(value * 1e4 + 0.5) / 1e4); }

MaybeError first_broken_limit(std::initializer_list<RaceLimit> limits, const std::string& who) {
  // Sums of decimal figures round, and a car built exactly to a limit is within it.
  constexpr double slack = 1e-6;
  for (const RaceLimit& limit : limits) {
    if (limit.value >= limit.least * (1 - slack) && limit.value <= limit.most * (1 + slack)) {
      continue;
    }
    return Error{limit.field, limit.what + " is " + limit_figure(limit.value) + ", but " + who +
                                  " allows " + allowed_range(limit) +
                                  (limit.value > 50 * limit.most ? limit.hint_if_huge : "")};
  }
  return std::nullopt;
}

}  // namespace pitwall

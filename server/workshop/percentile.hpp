#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace pitwall::cli {

/// By nearest rank: the least sample that `percent` of them do not exceed. Needs a sample.
inline double percentile(std::vector<double> samples, std::size_t percent) {
  std::ranges::sort(samples);
  return samples[(samples.size() * percent + 99) / 100 - 1];
}

}  // namespace pitwall::cli

#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace pitwall {

/// Union-find, in which a set is known by its lowest member, whatever the order of the joins.
class DisjointSets {
 public:
  void reset(std::size_t count) {
    parent_.resize(count);
    std::iota(parent_.begin(), parent_.end(), 0U);
  }
  std::uint32_t first_of(std::uint32_t member) {
    while (parent_[member] != member) member = parent_[member] = parent_[parent_[member]];
    return member;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    a = first_of(a);
    b = first_of(b);
    parent_[std::max(a, b)] = std::min(a, b);
  }

 private:
  std::vector<std::uint32_t> parent_;
};

}  // namespace pitwall

#include "sim/race/density.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace pitwall {
namespace {

constexpr int steps_per_side = 3;
/// Several times what the largest mesh needs if it is everywhere just within the limit.
constexpr std::int64_t most_visits = 400'000'000;

/// A block of cubes, by the grid places of their lowest corners. Both ends are in it.
struct Block {
  std::array<std::int32_t, 3> first;
  std::array<std::int32_t, 3> last;

  [[nodiscard]] std::int64_t span(std::size_t axis) const {
    return std::int64_t{last[axis]} - first[axis];
  }
};

/// The cubes that a box meets.
Block cubes_meeting(const Bounds& box, double step) {
  const auto place = [&](double at) {
    return static_cast<std::int32_t>(std::clamp(std::floor(at / step), -2e9, 2e9));
  };
  const auto before = [&](double at) { return place(at) - steps_per_side + 1; };
  return {{before(box.lower.x), before(box.lower.y), before(box.lower.z)},
          {place(box.upper.x), place(box.upper.y), place(box.upper.z)}};
}

/// Halves a block for as long as too many boxes meet it, so open road costs next to nothing.
class DensitySearch {
 public:
  explicit DensitySearch(std::size_t most) : most_(most) {}

  /// Each of `boxes` meets `block`. True once the search is over.
  bool search(Block block, std::span<Block> boxes) {
    if (boxes.size() <= most_) return false;
    visits_ += std::ssize(boxes);
    if (gave_up()) return true;
    const std::optional<std::size_t> axis = shrink(block, boxes);
    if (!axis) {
      found = block;
      count = boxes.size();
      return true;
    }
    Block low = block;
    Block high = block;
    low.last[*axis] = static_cast<std::int32_t>(block.first[*axis] + block.span(*axis) / 2);
    high.first[*axis] = low.last[*axis] + 1;
    const auto those = [&](auto meets) {
      return std::span(boxes.begin(), std::partition(boxes.begin(), boxes.end(), meets));
    };
    return search(low, those([&](const Block& b) { return b.first[*axis] <= low.last[*axis]; })) ||
           search(high, those([&](const Block& b) { return b.last[*axis] >= high.first[*axis]; }));
  }

  [[nodiscard]] bool gave_up() const { return visits_ > most_visits; }

  std::optional<Block> found;
  std::size_t count = 0;

 private:
  /// Cuts the block down to where the count can be highest, and gives its longest axis. There is
  /// none if every box meets all that is left.
  static std::optional<std::size_t> shrink(Block& block, std::span<const Block> boxes) {
    std::optional<std::size_t> longest;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      std::int32_t latest_start = block.first[axis];
      std::int32_t earliest_end = block.last[axis];
      for (const Block& box : boxes) {
        latest_start = std::max(latest_start, box.first[axis]);
        earliest_end = std::min(earliest_end, box.last[axis]);
      }
      // Before the first box ends the count only rises, and after the last one starts it only
      // falls.
      block.first[axis] = std::min(earliest_end, latest_start);
      block.last[axis] = latest_start;
      if (block.span(axis) > (longest ? block.span(*longest) : 0)) longest = axis;
    }
    return longest;
  }

  std::size_t most_;
  std::int64_t visits_ = 0;
};

}  // namespace

Result<std::optional<DenseCube>> find_dense_cube(std::span<const Bounds> boxes, double side,
                                                 std::size_t most) {
  const double step = side / steps_per_side;
  std::vector<Block> blocks;
  blocks.reserve(boxes.size());
  for (const Bounds& box : boxes) blocks.push_back(cubes_meeting(box, step));
  DensitySearch search(most);
  search.search({{INT32_MIN, INT32_MIN, INT32_MIN}, {INT32_MAX, INT32_MAX, INT32_MAX}}, blocks);
  if (search.gave_up()) {
    return Error{"", "too many long triangles or shapes pass close to each other for a race"};
  }
  if (!search.found) return std::optional<DenseCube>();
  const auto middle = [&](std::size_t axis) { return search.found->first[axis] * step + side / 2; };
  return std::optional(DenseCube{{middle(0), middle(1), middle(2)}, search.count});
}

}  // namespace pitwall

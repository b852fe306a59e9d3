#pragma once

#include <algorithm>

#include "pitwall/protocol/content.hpp"

// Closed frames come as lists in order of frame, from the server and from a replay alike.
namespace pitwall {

/// Removes the items of `frame` from the front of `list`, and gives them.
template <class Item>
std::span<const Item> take_frame(std::span<const Item>& list, std::uint32_t frame) {
  const auto end =
      std::ranges::find_if(list, [&](const Item& item) { return item.frame != frame; });
  const std::span<const Item> taken(list.begin(), end);
  list = list.subspan(taken.size());
  return taken;
}

inline void step_race(Race& race, std::span<const AppliedInput> applied) {
  std::vector<Input> inputs(applied.size());
  std::ranges::transform(applied, inputs.begin(), &AppliedInput::input);
  race.step(inputs);
}

}  // namespace pitwall

#pragma once

#include <algorithm>

#include "pitwall/protocol/match.hpp"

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

/// Runs a frame with the `input` of each item.
template <class Items>
void step_race(Race& race, const Items& items) {
  std::vector<Input> inputs;
  inputs.reserve(items.size());
  for (const auto& item : items) inputs.push_back(item.input);
  race.step(inputs);
}

}  // namespace pitwall

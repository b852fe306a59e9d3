#pragma once

#include <algorithm>
#include <numeric>
#include <string_view>
#include <vector>

#include "sim/math/checks.hpp"

namespace pitwall {

/// The indices of `items` by name, which is the order that no declaration changes. Refuses a name
/// that is empty or repeated.
template <class Item>
Result<std::vector<std::size_t>> order_by_name(std::string_view list,
                                               const std::vector<Item>& items) {
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::ranges::stable_sort(order, {},
                           [&](std::size_t i) { return std::string_view(items[i].name); });
  for (std::size_t i = 0; i < order.size(); ++i) {
    const std::string& name = items[order[i]].name;
    if (name.empty()) return Error{item_path(list, std::to_string(order[i])) + ".name", "is empty"};
    if (i > 0 && name == items[order[i - 1]].name) {
      return Error{item_path(list, name) + ".name", "is used twice"};
    }
  }
  return order;
}

}  // namespace pitwall

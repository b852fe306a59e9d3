#include "sim/dynamics/islands.hpp"

#include <numeric>

#include "sim/collision/sweep.hpp"

namespace pitwall {

void IslandFinder::find_pairs(std::span<const Assembly> assemblies, double step) {
  const auto radius = [&](int i) {
    return assemblies[i].model->reach + knock_[i] + contact_margin;
  };
  const auto spread = [&](int i) {
    return radius(i) + length(assemblies[i].movement.velocity) * step;
  };
  by_start_.clear();
  for (int i = 0; i < static_cast<int>(assemblies.size()); ++i) {
    const double start = assemblies[i].movement.position.x - spread(i);
    if (assemblies[i].awaits_step() && std::isfinite(start)) by_start_.emplace_back(start, i);
  }
  std::ranges::sort(by_start_);
  pairs_.clear();
  for (std::size_t i = 0; i < by_start_.size(); ++i) {
    const int a = by_start_[i].second;
    const Movement& first = assemblies[a].movement;
    const double end = first.position.x + spread(a);
    for (std::size_t j = i + 1; j < by_start_.size() && by_start_[j].first <= end; ++j) {
      const int b = by_start_[j].second;
      const Movement& second = assemblies[b].movement;
      const double travel = length(first.velocity - second.velocity) * step;
      if (squared(first.position - second.position) < squared(radius(a) + radius(b) + travel)) {
        pairs_.emplace_back(std::min(a, b), std::max(a, b));
      }
    }
  }
  std::ranges::sort(pairs_);
}

int IslandFinder::root(int assembly) {
  while (parent_[assembly] != assembly) assembly = parent_[assembly] = parent_[parent_[assembly]];
  return assembly;
}

std::span<const Island> IslandFinder::find(std::span<const Assembly> assemblies,
                                           std::span<const AssemblyPair> joined,
                                           std::span<const AssemblyPair> exempt, double step) {
  knock_.assign(assemblies.size(), 0);
  find_pairs(assemblies, step);
  bool knocks = false;
  for (const auto& [a, b] : pairs_) {
    const auto rim_speed = [&](int i) {
      return length(assemblies[i].movement.spin) * assemblies[i].model->reach;
    };
    const double speed = length(assemblies[a].movement.velocity - assemblies[b].movement.velocity) +
                         rim_speed(a) + rim_speed(b);
    if (speed < physics_constant("PHYSICS_SLICE_SPEED")) continue;
    for (const int i : {a, b}) knock_[i] = std::max(knock_[i], 2 * speed * step);
    knocks = true;
  }
  if (knocks) find_pairs(assemblies, step);
  std::erase_if(pairs_, [&](AssemblyPair pair) {
    return (assemblies[pair.first].frozen && assemblies[pair.second].frozen) ||
           std::ranges::binary_search(exempt, pair);
  });

  parent_.resize(assemblies.size());
  std::iota(parent_.begin(), parent_.end(), 0);
  for (const std::span<const AssemblyPair> links :
       {std::span<const AssemblyPair>(pairs_), joined}) {
    for (const auto& [a, b] : links) {
      if (!assemblies[a].awaits_step() || !assemblies[b].awaits_step()) continue;
      const int first = root(a);
      const int second = root(b);
      parent_[std::max(first, second)] = std::min(first, second);
    }
  }
  islands_.resize(assemblies.size());
  island_of_.resize(assemblies.size());
  int count = 0;
  for (int i = 0; i < static_cast<int>(assemblies.size()); ++i) {
    if (!assemblies[i].awaits_step()) continue;
    if (root(i) == i) {
      islands_[count].members.clear();
      islands_[count].pairs.clear();
      island_of_[i] = count++;
    }
    islands_[island_of_[root(i)]].members.push_back(i);
  }
  for (const AssemblyPair& pair : pairs_)
    islands_[island_of_[root(pair.first)]].pairs.push_back(pair);
  return std::span(islands_).first(count);
}

}  // namespace pitwall

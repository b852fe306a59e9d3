#include "sim/dynamics/islands.hpp"

#include <numeric>

#include "sim/collision/sweep.hpp"

namespace pitwall {

/// Each counts with its own speed. Two that move together may meet, if the scenery stops the first.
void IslandFinder::find_pairs(std::span<const Assembly> assemblies, double step) {
  by_start_.clear();
  for (int i = 0; i < static_cast<int>(assemblies.size()); ++i) {
    const Assembly& assembly = assemblies[i];
    if (!assembly.awaits_step()) continue;
    const double spread = assembly.model->reach + knock_[i] + contact_margin +
                          length(assembly.movement.velocity) * step;
    const Ball ball{assembly.movement.position.x - spread, i, assembly.movement.position, spread};
    if (std::isfinite(ball.start)) by_start_.push_back(ball);
  }
  std::ranges::sort(by_start_, {}, &Ball::start);
  pairs_.clear();
  for (auto a = by_start_.begin(); a != by_start_.end(); ++a) {
    for (auto b = a + 1; b != by_start_.end() && b->start <= a->centre.x + a->radius; ++b) {
      if (squared(a->centre - b->centre) < squared(a->radius + b->radius)) {
        pairs_.emplace_back(std::minmax(a->assembly, b->assembly));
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

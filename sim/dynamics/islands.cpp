#include "sim/dynamics/islands.hpp"

#include "sim/collision/sweep.hpp"

namespace pitwall {

IslandFinder::IslandFinder(std::size_t assemblies) {
  knock_.reserve(assemblies);
  by_start_.reserve(assemblies);
  pairs_.reserve(assemblies * std::min<std::size_t>(assemblies, 32));
  sets_.reset(assemblies);
  members_.reserve(assemblies);
  islands_.reserve(assemblies);
}

/// Each counts with its own speed. Two that move together may meet, if the scenery stops the first.
void IslandFinder::find_pairs(std::span<const Assembly> assemblies, double step) {
  by_start_.clear();
  for (int i = 0; i < static_cast<int>(assemblies.size()); ++i) {
    const Assembly& assembly = assemblies[i];
    if (!assembly.active) continue;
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
    if (speed < physics.slice_speed) continue;
    for (const int i : {a, b}) knock_[i] = std::max(knock_[i], 2 * speed * step);
    knocks = true;
  }
  if (knocks) find_pairs(assemblies, step);
  std::erase_if(pairs_, [&](AssemblyPair pair) {
    return (assemblies[pair.first].frozen && assemblies[pair.second].frozen) ||
           std::ranges::binary_search(exempt, pair);
  });

  sets_.reset(assemblies.size());
  for (const std::span<const AssemblyPair> links :
       {std::span<const AssemblyPair>(pairs_), joined}) {
    for (const auto& [a, b] : links) {
      if (assemblies[a].active && assemblies[b].active) sets_.join(a, b);
    }
  }
  list_islands(assemblies);
  return islands_;
}

void IslandFinder::list_islands(std::span<const Assembly> assemblies) {
  members_.clear();
  for (int i = 0; i < std::ssize(assemblies); ++i) {
    if (assemblies[i].active) members_.push_back(i);
  }
  std::ranges::sort(members_, {}, [&](int i) { return std::pair(sets_.first_of(i), i); });
  std::ranges::sort(pairs_, {},
                    [&](AssemblyPair pair) { return std::pair(sets_.first_of(pair.first), pair); });
  islands_.clear();
  auto pair = pairs_.begin();
  for (auto member = members_.begin(); member != members_.end();) {
    const auto outside = [&, first = sets_.first_of(*member)](int i) {
      return sets_.first_of(i) != first;
    };
    const auto members_end = std::find_if(member, members_.end(), outside);
    const auto pairs_end = std::ranges::find_if(pair, pairs_.end(), outside, &AssemblyPair::first);
    islands_.push_back({{member, members_end}, {pair, pairs_end}});
    member = members_end;
    pair = pairs_end;
  }
}

}  // namespace pitwall

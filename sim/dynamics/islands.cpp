#include "sim/dynamics/islands.hpp"

#include "sim/collision/shape_cast.hpp"

namespace pitwall {

IslandFinder::IslandFinder(std::size_t articulations) {
  knock_.reserve(articulations);
  by_start_.reserve(articulations);
  pairs_.reserve(articulations * std::min<std::size_t>(articulations, 32));
  sets_.reset(articulations);
  members_.reserve(articulations);
  islands_.reserve(articulations);
}

/// Each counts with its own speed. Two that move together may meet, if the static geometry stops
/// the first.
void IslandFinder::find_pairs(std::span<const Articulation> articulations, double step) {
  by_start_.clear();
  for (int i = 0; i < static_cast<int>(articulations.size()); ++i) {
    const Articulation& articulation = articulations[i];
    if (!articulation.active) continue;
    const double spread = articulation.model->reach + knock_[i] + contact_margin +
                          length(articulation.movement.velocity) * step;
    const Ball ball{articulation.movement.position.x - spread, i, articulation.movement.position,
                    spread};
    if (std::isfinite(ball.start)) by_start_.push_back(ball);
  }
  std::ranges::sort(by_start_, {}, &Ball::start);
  pairs_.clear();
  for (auto a = by_start_.begin(); a != by_start_.end(); ++a) {
    for (auto b = a + 1; b != by_start_.end() && b->start <= a->centre.x + a->radius; ++b) {
      if (squared(a->centre - b->centre) < squared(a->radius + b->radius)) {
        pairs_.emplace_back(std::minmax(a->articulation, b->articulation));
      }
    }
  }
}

std::span<const Island> IslandFinder::find(std::span<const Articulation> articulations,
                                           std::span<const ArticulationPair> joined,
                                           std::span<const ArticulationPair> exempt, double step) {
  knock_.assign(articulations.size(), 0);
  find_pairs(articulations, step);
  bool knocks = false;
  for (const auto& [a, b] : pairs_) {
    const auto rim_speed = [&](int i) {
      return length(articulations[i].movement.spin) * articulations[i].model->reach;
    };
    const double speed =
        length(articulations[a].movement.velocity - articulations[b].movement.velocity) +
        rim_speed(a) + rim_speed(b);
    if (speed < physics.slice_speed) continue;
    for (const int i : {a, b}) knock_[i] = std::max(knock_[i], 2 * speed * step);
    knocks = true;
  }
  if (knocks) find_pairs(articulations, step);
  std::erase_if(pairs_, [&](ArticulationPair pair) {
    return (articulations[pair.first].is_immovable() &&
            articulations[pair.second].is_immovable()) ||
           std::ranges::binary_search(exempt, pair);
  });

  sets_.reset(articulations.size());
  for (const std::span<const ArticulationPair> links :
       {std::span<const ArticulationPair>(pairs_), joined}) {
    for (const auto& [a, b] : links) {
      if (articulations[a].active && articulations[b].active) sets_.join(a, b);
    }
  }
  list_islands(articulations);
  return islands_;
}

void IslandFinder::list_islands(std::span<const Articulation> articulations) {
  members_.clear();
  for (int i = 0; i < std::ssize(articulations); ++i) {
    if (articulations[i].active) members_.push_back(i);
  }
  std::ranges::sort(members_, {}, [&](int i) { return std::pair(sets_.first_of(i), i); });
  std::ranges::sort(pairs_, {}, [&](ArticulationPair pair) {
    return std::pair(sets_.first_of(pair.first), pair);
  });
  islands_.clear();
  auto pair = pairs_.begin();
  for (auto member = members_.begin(); member != members_.end();) {
    const auto outside = [&, first = sets_.first_of(*member)](int i) {
      return sets_.first_of(i) != first;
    };
    const auto members_end = std::find_if(member, members_.end(), outside);
    const auto pairs_end =
        std::ranges::find_if(pair, pairs_.end(), outside, &ArticulationPair::first);
    islands_.push_back({{member, members_end}, {pair, pairs_end}});
    member = members_end;
    pair = pairs_end;
  }
}

}  // namespace pitwall

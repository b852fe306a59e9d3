#include "sim/dynamics/contact_finder.hpp"

#include "sim/dynamics/contact_cache.hpp"
#include "sim/dynamics/seams.hpp"
#include "sim/dynamics/work.hpp"

namespace pitwall {
namespace {

/// Each tire's motor rides in one lane: that of its closest contact, or one of its own.
void add_drives(const Articulation& articulation, int owner, const MemberManifolds& found,
                std::vector<Manifold>& manifolds) {
  if (articulation.drives.empty() || articulation.frozen) return;
  const Model& model = *articulation.model;
  std::array<Manifold*, max_wheels> closest{};
  for (const std::span<Manifold> list : {found.between_members, found.own}) {
    for (Manifold& manifold : list) {
      if (manifold.owner != owner || manifold.count == 0) continue;
      const int wheel = model.colliders[manifold.key.collider].wheel;
      if (wheel != none && (closest[wheel] == nullptr || manifold.gap() < closest[wheel]->gap())) {
        closest[wheel] = &manifold;
      }
    }
  }
  const auto drive = [&](Manifold& manifold, std::size_t wheel) {
    const auto& [torque, top_rate, forward, brake] = articulation.drives[wheel];
    manifold.drives = true;
    manifold.motor = {static_cast<float>(torque), static_cast<float>(brake),
                      static_cast<float>(top_rate), static_cast<float>(forward)};
  };
  std::array<bool, max_wheels> in_air{};
  for (std::size_t w = 0; w < model.wheels.size(); ++w) {
    if (articulation.drives[w].torque <= 0 && articulation.drives[w].brake <= 0) continue;
    in_air[w] = closest[w] == nullptr;
    if (!in_air[w]) drive(*closest[w], w);
  }
  const auto add_lane = [&](int wheel, bool twin_follows) {
    const auto collider = std::ranges::find(model.colliders, wheel, &Collider::wheel);
    Manifold& manifold = manifolds.emplace_back();
    manifold.owner = owner;
    manifold.key = {static_cast<int>(collider - model.colliders.begin())};
    manifold.twin_follows = twin_follows;
    drive(manifold, wheel);
    in_air[wheel] = false;
  };
  for (int w = 0; w < static_cast<int>(model.wheels.size()); ++w) {
    if (!in_air[w]) continue;
    const int twin = model.wheels[w].twin;
    const bool paired = twin != none && in_air[twin];
    add_lane(w, paired);
    if (paired) add_lane(twin, false);
  }
}

}  // namespace

std::optional<StepHints> ContactFinder::find(const Island& island, IslandClock::Search search,
                                             std::vector<Manifold>& manifolds,
                                             StepCounters& counters) {
  const double horizon = search.horizon;
  ManifoldList list(config_, articulations_, horizon, manifolds, counters);
  const std::size_t first = manifolds.size();
  const auto gives_up = [&, before = counters.work] {
    if (static_cast<double>(counters.work - before) <= search.most_work) return false;
    manifolds.resize(first);
    return true;
  };
  counters.searches += island.members.size();
  for (const int member : island.members) {
    Articulation& articulation = articulations_[member];
    motions_[member] = BodyMotion::of(articulation, horizon);
    articulation.search_left = std::min(physics.search_allowance, articulation.allowance);
    if (articulation.work_left < 0 && is_worth_coarsening(articulation)) {
      articulation.coarse_frames = physics.coarse_frames;
    }
    charge(articulation, physics.search_work, counters);
  }
  for (const ArticulationPair& pair : island.pairs) {
    if (gives_up()) return std::nullopt;
    pairs_.collide(pair, motions_, list);
  }
  // The static geometry has the last word, so that what is crushed is not pushed through the floor.
  list.end_pairs(first);
  for (const int member : island.members) {
    if (gives_up()) return std::nullopt;
    const std::size_t first_own = manifolds.size();
    const auto so_far = [&] {
      return MemberManifolds{list.pairs(), std::span(manifolds).subspan(first_own)};
    };
    Articulation& articulation = articulations_[member];
    charge(articulation, static_cast<int>(list.pairs().size()) / physics.boxes_per_work, counters);
    if (!articulation.is_immovable()) statics_.collide(member, motions_[member], list);
    bury_flush_shapes(articulations_, member, so_far(), horizon);
    add_drives(articulation, member, so_far(), manifolds);
    warm_start_from_cache(articulation, member, so_far());
  }
  return list.hints;
}

}  // namespace pitwall

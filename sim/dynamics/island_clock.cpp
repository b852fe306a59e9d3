#include "sim/dynamics/island_clock.hpp"

#include <utility>

#include "sim/math/assert.hpp"

namespace pitwall {
namespace {

/// Keeps rounding from adding a part to a length that divides exactly, or taking one from it.
constexpr double rounding = 1e-6;

/// Whether it could be further than `most` from its searched path after another substep.
bool strays(const Articulation& articulation, double most) {
  const SearchedPath& path = articulation.path;
  const double change =
      squared(articulation.movement.velocity - path.velocity) +
      squared(articulation.movement.spin - path.spin) * squared(articulation.model->reach);
  return change * squared(path.elapsed / 2 + path.step) > squared(most);
}

}  // namespace

double IslandClock::even_step(double most) const {
  return most < left_ ? left_ / std::ceil(left_ / most - rounding) : left_;
}

double IslandClock::shortest_affordable() const {
  const int slices = std::max(budget_.balance() / std::max(slice_work_, 1), 1);
  return std::clamp(left_ / slices, longest_ / physics.max_slices, longest_);
}

double IslandClock::fastest_spin() const {
  double fastest = 1e-18;
  for (const int member : island_->members) {
    fastest = std::max(fastest, squared(scene_->articulations[member].movement.spin));
  }
  return std::sqrt(fastest);
}

void IslandClock::halt() {
  time_lost_ = std::exchange(left_, 0);
  substeps_ = 0;
}

bool IslandClock::resume() {
  if (!budget_.borrow()) return false;
  left_ = std::exchange(time_lost_, 0);
  return true;
}

std::optional<IslandClock::Search> IslandClock::begin_search() {
  // Whatever the first search costs, every frame has it, or the island would never move again.
  const double most_work = has_stepped_ ? budget_.reserve(left_) : 1e300;
  if (most_work < budget_.search_work()) {
    halt();
    return std::nullopt;
  }
  budget_.note_search_begun();
  balance_before_ = budget_.balance();
  const double step = even_step(longest_);
  const double steps_left = std::floor(left_ / step + rounding);
  const double per_turn = 1 / (step * fastest_spin());
  const double searches = budget_.affordable_searches(left_, steps_left);

  const double least = physics.thrifty_substeps;
  double thrifty_steps = 0;
  if (balance_before_ <= 0)
    thrifty_steps = std::clamp(physics.probe_turn * per_turn, least, 2 * least);
  if (searches < steps_left) {
    const double safe = std::max(physics.thrifty_turn * per_turn, least);
    thrifty_steps = std::max(thrifty_steps, std::min(std::ceil(steps_left / searches), safe));
  }
  thrifty_horizon_ = std::min(step * std::floor(thrifty_steps), left_);

  const double exact = std::min({step * std::floor(std::max(physics.search_turn * per_turn, 1.0)),
                                 left_, std::max(next_horizon_, shortest_affordable())});
  horizon_ = balance_before_ <= 0 ? thrifty_horizon_ : std::max(exact, thrifty_horizon_);
  return Search{horizon_, most_work};
}

void IslandClock::plan(const std::optional<StepHints>& hints) {
  budget_.note_search_ended();
  if (!hints) return halt();
  if (!has_stepped_) budget_.forgive_first_search(left_);
  slice_work_ = std::max(slice_work_, balance_before_ - budget_.balance());
  choose_substeps(*hints);
  PITWALL_ASSERT(step_ > 0 && substeps_ * step_ <= left_ * (1 + 2 * rounding));
  for (const int member : island_->members) {
    Articulation& articulation = scene_->articulations[member];
    articulation.path = {articulation.frame(), articulation.movement.velocity,
                         articulation.movement.spin, horizon_, step_};
  }
}

void IslandClock::choose_substeps(const StepHints& hints) {
  double wanted = hints.until_turned;
  for (const int member : island_->members) {
    if (const Mechanism* mechanism = scene_->mechanism_led_by(member)) {
      wanted = std::min(wanted, mechanism->horizon(scene_->articulations));
    }
  }
  const double shortest = shortest_affordable();
  // In a long substep a blow could carry a body through a wall that its search did not see.
  const double longest = hints.until_hit < horizon_
                             ? longest_
                             : std::max(longest_, left_ / budget_.affordable_substeps(left_));
  step_ = even_step(std::min({std::max(wanted, shortest), longest, horizon_}));
  const double trusted =
      std::max(thrifty_horizon_, std::min({horizon_, hints.until_turned, hints.until_slid}));
  const double count = std::floor(trusted / step_ + rounding);
  substeps_ = count < physics.search_substeps ? std::max(static_cast<int>(count), 1)
                                              : physics.search_substeps;
  // What turns fast now still will, so there is no use in looking much further next time.
  next_horizon_ = wanted < longest_ ? 2 * substeps_ * step_ : 1e300;

  if (hints.until_hit < substeps_ * step_ && budget_.balance() > 0 && thrifty_horizon_ == 0) {
    const double until_hit = std::max(hints.until_hit, longest_ / physics.max_slices);
    substeps_ = std::min(static_cast<int>(until_hit / step_) + 1, substeps_);
    if (until_hit < left_ - longest_ / physics.max_slices) {
      step_ = std::min(until_hit / substeps_, step_);
    }
  }
}

bool IslandClock::has_strayed() const {
  const double elapsed = scene_->articulations[island_->members[0]].path.elapsed;
  const bool thrifty = budget_.balance() <= 0 || elapsed + step_ / 2 < thrifty_horizon_;
  return std::ranges::any_of(island_->members, [&](int member) {
    const Articulation& articulation = scene_->articulations[member];
    const Vec3 half = articulation.model->bounds.half();
    const double safe = thrifty ? physics.thrifty_stray * std::min({half.x, half.y, half.z}) : 0;
    return strays(articulation, std::max(safe, physics.contact_margin));
  });
}

bool IslandClock::tick() {
  const Articulation& first = scene_->articulations[island_->members[0]];
  if (first.path.elapsed == step_) slice_work_ = balance_before_ - budget_.balance();
  left_ = left_ - step_ > rounding * longest_ ? left_ - step_ : 0;
  has_stepped_ = true;
  budget_.note_substep_ended(step_);
  --substeps_;
  if (left_ == 0 || (substeps_ > 0 && has_strayed())) substeps_ = 0;
  if (budget_.reserve(left_) < 0) halt();
  return is_running();
}

}  // namespace pitwall

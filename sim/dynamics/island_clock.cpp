#include "sim/dynamics/island_clock.hpp"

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

int IslandClock::work_left() const {
  int sum = 0;
  for (const int member : island_->members) sum += scene_->articulations[member].work_left;
  return sum;
}

double IslandClock::shortest_affordable() const {
  const int searches = std::max(work_left() / std::max(substep_cost_, 1), 1);
  return std::clamp(left_ / searches, longest_ / physics.max_slices, longest_);
}

double IslandClock::begin_search() {
  double fastest = 0;
  for (const int member : island_->members) {
    fastest = std::max(fastest, squared(scene_->articulations[member].movement.spin));
  }
  const double step = even_step(longest_);
  const double per_turn = 1 / (step * std::max(std::sqrt(fastest), 1e-9));
  work_before_ = work_left();
  const double steps =
      is_thrifty() ? std::clamp<double>(physics.probe_turn * per_turn, physics.thrifty_substeps,
                                        2 * physics.thrifty_substeps)
                   : std::max(physics.search_turn * per_turn, 1.0);
  horizon_ = std::min(step * std::floor(steps), left_);
  if (is_thrifty()) return horizon_;
  horizon_ = std::min(horizon_, std::max(next_horizon_, shortest_affordable()));
  return horizon_;
}

void IslandClock::plan(const StepHints& hints) {
  substep_cost_ = std::max(substep_cost_, work_before_ - work_left());
  double wanted = hints.until_turned;
  for (const int member : island_->members) {
    if (const Mechanism* mechanism = scene_->mechanism_led_by(member)) {
      wanted = std::min(wanted, mechanism->horizon(scene_->articulations));
    }
  }
  const double shortest = shortest_affordable();
  step_ = even_step(std::min({std::max(wanted, shortest), longest_, horizon_}));
  const double trusted =
      is_thrifty() ? horizon_ : std::min({horizon_, hints.until_turned, hints.until_slid});
  const double count = std::floor(trusted / step_ + rounding);
  substeps_ = count < physics.search_substeps ? std::max(static_cast<int>(count), 1)
                                              : physics.search_substeps;
  // What turns fast now still will, so there is no use in looking much further next time.
  next_horizon_ = wanted < longest_ ? 2 * substeps_ * step_ : 1e300;

  if (hints.until_hit < substeps_ * step_ && work_left() > 0 && !is_thrifty()) {
    const double until_hit = std::max(hints.until_hit, longest_ / physics.max_slices);
    substeps_ = std::min(static_cast<int>(until_hit / step_) + 1, substeps_);
    if (until_hit < left_ - longest_ / physics.max_slices) {
      step_ = std::min(until_hit / substeps_, step_);
    }
  }
  PITWALL_ASSERT(step_ > 0 && substeps_ * step_ <= left_ * (1 + 2 * rounding));
  for (const int member : island_->members) {
    Articulation& articulation = scene_->articulations[member];
    articulation.path = {articulation.frame(), articulation.movement.velocity,
                         articulation.movement.spin, horizon_, step_};
  }
}

bool IslandClock::tick() {
  const Articulation& first = scene_->articulations[island_->members[0]];
  if (first.path.elapsed == step_) substep_cost_ = work_before_ - work_left();
  left_ = left_ - step_ > rounding * longest_ ? left_ - step_ : 0;
  --substeps_;
  for (const int member : island_->members) {
    Articulation& articulation = scene_->articulations[member];
    articulation.work_left +=
        static_cast<int>(articulation.allowance * step_ / (2 * physics.substeps * longest_));
  }
  const auto member_strays = [&, thrifty = work_left() <= 0](int member) {
    const Articulation& articulation = scene_->articulations[member];
    const Vec3 half = articulation.model->bounds.half();
    const double safe = physics.thrifty_stray * std::min({half.x, half.y, half.z});
    return strays(articulation,
                  thrifty ? std::max(safe, physics.contact_margin) : physics.contact_margin);
  };
  if (left_ == 0 || (substeps_ > 0 && std::ranges::any_of(island_->members, member_strays))) {
    substeps_ = 0;
  }
  return is_running();
}

}  // namespace pitwall

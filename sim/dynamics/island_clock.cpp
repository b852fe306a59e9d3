#include "sim/dynamics/island_clock.hpp"

#include "sim/math/assert.hpp"

namespace pitwall {
namespace {

/// Keeps rounding from adding a part to a length that divides exactly, or taking one from it.
constexpr double rounding = 1e-6;

/// Whether it could be further than the margin from its searched path after another substep.
bool strays(const Assembly& assembly) {
  const SearchedPath& path = assembly.path;
  const double change = squared(assembly.movement.velocity - path.velocity) +
                        squared(assembly.movement.spin - path.spin) * squared(assembly.model->reach);
  return change * squared(path.elapsed / 2 + path.step) > squared(physics.contact_margin);
}

}  // namespace

double IslandClock::even_step(double most) const {
  return most < left_ ? left_ / std::ceil(left_ / most - rounding) : left_;
}

int IslandClock::work_left() const {
  int sum = 0;
  for (const int member : island_->members) sum += stage_->assemblies[member].work_left;
  return sum;
}

double IslandClock::shortest_affordable() const {
  const int searches = std::max(work_left() / std::max(substep_cost_, 1), 1);
  return std::clamp(left_ / searches, longest_ / physics.max_slices, longest_);
}

double IslandClock::begin_search() {
  double fastest = 0;
  for (const int member : island_->members) {
    fastest = std::max(fastest, squared(stage_->assemblies[member].movement.spin));
  }
  const double step = even_step(longest_);
  const double steady = physics.search_turn / std::max(std::sqrt(fastest), 1e-9);
  horizon_ = steady < left_ ? step * std::max(std::floor(steady / step), 1.0) : left_;
  horizon_ = std::min(horizon_, std::max(next_horizon_, shortest_affordable()));
  work_before_ = work_left();
  return horizon_;
}

void IslandClock::plan(const StepHints& hints) {
  substep_cost_ = std::max(substep_cost_, work_before_ - work_left());
  double wanted = hints.until_turned;
  for (const int member : island_->members) {
    if (const Mechanism* mechanism = stage_->mechanism_led_by(member)) {
      wanted = std::min(wanted, mechanism->horizon(stage_->assemblies));
    }
  }
  const double shortest = shortest_affordable();
  step_ = even_step(std::min({std::max(wanted, shortest), longest_, horizon_}));
  const double trusted = std::min(horizon_, hints.until_turned);
  const double count = std::floor(trusted / step_ + rounding);
  substeps_ = count < physics.search_substeps ? std::max(static_cast<int>(count), 1)
                                              : physics.search_substeps;
  // What turns fast now still will, so there is no use in looking much further next time.
  next_horizon_ = wanted < longest_ ? 2 * substeps_ * step_ : 1e300;

  if (hints.until_hit < substeps_ * step_ && work_left() > 0) {
    const double until_hit = std::max(hints.until_hit, longest_ / physics.max_slices);
    substeps_ = std::min(static_cast<int>(until_hit / step_) + 1, substeps_);
    if (until_hit < left_ - longest_ / physics.max_slices) {
      step_ = std::min(until_hit / substeps_, step_);
    }
  }
  PITWALL_ASSERT(step_ > 0 && substeps_ * step_ <= left_ * (1 + 2 * rounding));
  for (const int member : island_->members) {
    Assembly& assembly = stage_->assemblies[member];
    assembly.path = {assembly.frame(), assembly.movement.velocity, assembly.movement.spin, horizon_,
                     step_};
  }
}

bool IslandClock::tick() {
  const Assembly& first = stage_->assemblies[island_->members[0]];
  if (first.path.elapsed == step_) substep_cost_ = work_before_ - work_left();
  left_ = left_ - step_ > rounding * longest_ ? left_ - step_ : 0;
  --substeps_;
  const auto member_strays = [&](int member) { return strays(stage_->assemblies[member]); };
  if (left_ == 0 || (substeps_ > 0 && std::ranges::any_of(island_->members, member_strays))) {
    substeps_ = 0;
  }
  return is_running();
}

}  // namespace pitwall

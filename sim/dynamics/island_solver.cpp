#include "sim/dynamics/island_solver.hpp"

#include "sim/dynamics/runaway.hpp"
#include "sim/dynamics/workings.hpp"

namespace pitwall {
namespace {

/// Enough to fill the lanes, and few enough to stay in the cache. It changes no result.
constexpr std::size_t bodies_at_once = 16;
/// Room is made for this many from the start, so that a step does not allocate.
constexpr std::size_t manifolds_for_each_body = 48;

}  // namespace

IslandSolver::IslandSolver(const WorldConfig& config, const Kernels& kernels, Scene& scene)
    : config_(config),
      scene_(&scene),
      finder_(config, kernels.probe, scene),
      contacts_(kernels, config.contact_normal_order_policy, scene.zones) {
  const std::size_t bodies = scene.articulations.size();
  manifolds_.reserve(manifolds_for_each_body * std::min(bodies, 2 * bodies_at_once));
  contacts_.reserve(bodies, manifolds_.capacity());
  clocks_.reserve(bodies);
  halted_.reserve(2 * bodies);
  unconverged_.reserve(bodies);
  members_.reserve(bodies);
  working_cars_.reserve(bodies);
  chosen_cars_.reserve(bodies);
  mechanisms_.reserve(scene.mechanisms.size());
  chosen_mechanisms_.reserve(scene.mechanisms.size());
}

void IslandSolver::advance(std::span<const Island> islands, double duration) {
  const double substep_length = 1.0 / (frames_per_second * config_.substeps);
  while (!islands.empty()) {
    for (std::size_t bodies = 0; !islands.empty() && bodies < bodies_at_once;) {
      clocks_.emplace_back(islands.front(), *scene_, duration, substep_length);
      bodies += islands.front().members.size();
      islands = islands.subspan(1);
    }
    run_clocks();
  }
}

void IslandSolver::resume_halted() {
  // In the islands' order, which does not depend on how they were shared among solvers.
  std::ranges::sort(halted_, {},
                    [](const IslandClock& clock) { return clock.island().members[0]; });
  const std::size_t waiting = halted_.size();
  for (std::size_t i = 0; i < waiting; ++i) {
    IslandClock clock = halted_[i];
    const bool goes_on = bodies_held_up(clock.island()) > 0 && clock.resume();
    (goes_on ? clocks_ : halted_).push_back(clock);
    run_clocks();
  }
  for (const IslandClock& clock : std::span(halted_).subspan(waiting)) {
    counters_.halted_bodies += bodies_held_up(clock.island());
  }
  halted_.clear();
}

void IslandSolver::run_clocks() {
  while (!clocks_.empty()) {
    search();
    while (!members_.empty()) substep();
    for (const IslandClock& clock : clocks_) {
      if (clock.has_halted()) halted_.push_back(clock);
    }
    std::erase_if(clocks_, [](const IslandClock& clock) { return clock.is_done(); });
  }
}

void IslandSolver::search() {
  manifolds_.clear();
  for (IslandClock& clock : clocks_) {
    if (const auto search = clock.begin_search()) {
      clock.plan(finder_.find(clock.island(), *search, manifolds_, counters_));
    }
  }
  counters_.manifolds += manifolds_.size();
  list_running();
  for (const int member : members_) scene_->articulations[member].contacts.clear();
  contacts_.begin(scene_->articulations, members_, manifolds_);
}

void IslandSolver::substep() {
  for (const int member : members_) note_launch(scene_->articulations[member]);
  kick_all(Mechanism::Half::first);
  contacts_.warm_start(counters_);
  solve(ContactPass::biased, true);
  drift_all();
  kick_all(Mechanism::Half::second);
  contacts_.refresh();
  solve(ContactPass::relax, true);
  bounce();
  end_substep();
}

void IslandSolver::kick_all(Mechanism::Half half) {
  for (const int member : members_) {
    Articulation& articulation = scene_->articulations[member];
    kick(articulation, articulation.path.step / 2);
    if (half == Mechanism::Half::first) contacts_.bodies().aim_at_drift(member);
    contacts_.bodies().load(member);
  }
  for (const int car : working_cars_) begin_workings(scene_->articulations[car]);
  for (Mechanism* mechanism : mechanisms_) {
    const double step = scene_->articulations[mechanism->members()[0]].path.step;
    mechanism->begin(scene_->articulations, half, step);
  }
}

void IslandSolver::drift_all() {
  for (const int member : members_) {
    contacts_.bodies().store(member);
    contacts_.bodies().store_wheels(member);
  }
  undo_all_runaways();
  hold_unconverged();
  for (const int member : members_) {
    Articulation& articulation = scene_->articulations[member];
    if (scene_->mechanism_of[member] == nullptr) drift(articulation, articulation.path.step);
  }
  for (Mechanism* mechanism : mechanisms_) mechanism->project(scene_->articulations);
  for (const int member : members_) {
    Articulation& articulation = scene_->articulations[member];
    articulation.path.elapsed += articulation.path.step;
    if (!articulation.model->balanced) articulation.refresh_inverse_mass();
    contacts_.bodies().locate(member);
  }
}

/// Contacts and joints take turns, so that each feels the other's load. Unless `all`, it starts
/// with the bodies that are chosen.
void IslandSolver::solve(ContactPass pass, bool all) {
  const auto is_chosen = [&](int member) { return contacts_.is_chosen(member); };
  const auto has_contacts = [&](int member) { return contacts_.manifolds_of(member) > 0; };
  if (all) {
    solve_cars(working_cars_, pass);
    for (Mechanism* mechanism : mechanisms_) solve_joints(*mechanism);
  }
  for (int done = 1;; ++done) {
    chosen_mechanisms_.clear();
    for (Mechanism* mechanism : mechanisms_) {
      const std::vector<int>& members = mechanism->members();
      if (all ? std::ranges::any_of(members, has_contacts)
              : std::ranges::any_of(members, is_chosen)) {
        chosen_mechanisms_.push_back(mechanism);
        for (const int member : members) contacts_.choose(member, true);
      }
    }
    chosen_cars_.clear();
    for (const int car : working_cars_) {
      if (all || is_chosen(car)) chosen_cars_.push_back(car);
    }
    const bool unconverged = contacts_.iterate(pass, all, counters_);
    solve_cars(chosen_cars_, pass);
    for (Mechanism* mechanism : chosen_mechanisms_) solve_joints(*mechanism);
    all = all && done < config_.iterations;
    if (!all && (!unconverged || !choose_affordable(pass, done))) return;
  }
}

void IslandSolver::solve_joints(Mechanism& mechanism) {
  for (const int member : mechanism.members()) contacts_.bodies().store(member);
  mechanism.solve(scene_->articulations);
  for (const int member : mechanism.members()) contacts_.bodies().load(member);
  mechanism.charge_members(scene_->articulations, counters_);
}

void IslandSolver::solve_cars(std::span<const int> cars, ContactPass pass) {
  const auto half = pass == ContactPass::biased ? Mechanism::Half::first : Mechanism::Half::second;
  for (const int car : cars) {
    solve_workings(car, half, contacts_.bodies());
    Articulation& articulation = scene_->articulations[car];
    charge(articulation, workings_work(articulation), counters_);
  }
}

/// Keeps the chosen bodies that can pay for another iteration, and says whether there are any.
bool IslandSolver::choose_affordable(ContactPass pass, int iterations) {
  bool any = false;
  for (const IslandClock& clock : clocks_) {
    if (!clock.is_running()) continue;
    // A light body that is caught between others needs more iterations than its own share buys.
    const bool island_can_pay = clock.has_work_to_spare();
    for (const int member : clock.island().members) {
      if (!contacts_.is_chosen(member)) continue;
      Articulation& articulation = scene_->articulations[member];
      const bool goes_on = (island_can_pay || articulation.work_left > 0) && !articulation.frozen &&
                           iterations < physics.max_iterations;
      contacts_.choose(member, goes_on);
      if (!goes_on) {
        if (pass == ContactPass::biased && !articulation.is_immovable()) note_unconverged(member);
        continue;
      }
      charge(articulation, contacts_.manifolds_of(member) * physics.contact_solve_work, counters_);
      any = true;
    }
  }
  return any;
}

void IslandSolver::note_unconverged(int member) {
  const Mechanism* mechanism = scene_->mechanism_of[member];
  if (mechanism != nullptr && mechanism->is_grounded()) return;
  const int first = mechanism != nullptr ? mechanism->members()[0] : member;
  if (std::ranges::count(unconverged_, first) == 0) unconverged_.push_back(first);
}

void IslandSolver::undo_all_runaways() {
  for (const IslandClock& clock : clocks_) {
    if (clock.is_running() && !clock.has_work_to_spare())
      undo_runaways(clock.island().members, scene_->articulations);
  }
}

void IslandSolver::hold_unconverged() {
  for (const int& first : unconverged_) {
    const Mechanism* mechanism = scene_->mechanism_of[first];
    backstop_.hold(mechanism != nullptr ? std::span(mechanism->members()) : std::span(&first, 1),
                   scene_->articulations, contacts_.batches(), counters_);
  }
  unconverged_.clear();
}

/// Friction follows the bounce and is not solved with it: together they could make energy.
void IslandSolver::bounce() {
  const bool struck = contacts_.choose_struck();
  if (struck) {
    solve(ContactPass::restitution, false);
    contacts_.choose_struck();
    solve(ContactPass::friction, false);
    // A blow passes through all that leans on what it struck.
    contacts_.choose_struck();
    for (const IslandClock& clock : clocks_) {
      const std::span<const int> members = clock.island().members;
      if (!clock.is_running() ||
          std::ranges::none_of(members, [&](int member) { return contacts_.is_chosen(member); })) {
        continue;
      }
      for (const int member : members) contacts_.choose(member, true);
    }
  }
  contacts_.carry(struck);
}

void IslandSolver::end_substep() {
  counters_.substeps += members_.size();
  for (const int member : members_) {
    Articulation& articulation = scene_->articulations[member];
    contacts_.bodies().store(member);
    // The first iterations of both halves have full lanes, and so cost about one further one.
    const int iterations = config_.iterations * contacts_.manifolds_of(member);
    charge(articulation, flight_work(articulation) + iterations * physics.contact_solve_work,
           counters_);
  }
  undo_all_runaways();
  for (Mechanism* mechanism : mechanisms_) {
    mechanism->end_step(scene_->articulations);
    mechanism->charge_members(scene_->articulations, counters_);
  }
  bool any_stopped = false;
  for (IslandClock& clock : clocks_) {
    if (!clock.is_running() || clock.tick()) continue;
    for (const int member : clock.island().members) contacts_.stop(member);
    any_stopped = true;
  }
  if (!any_stopped) return;
  contacts_.cache_stopped();
  list_running();
}

std::size_t IslandSolver::bodies_held_up(const Island& island) const {
  return std::ranges::count_if(island.members, [&](int member) {
    const Articulation& articulation = scene_->articulations[member];
    return !articulation.is_bullet || articulation.impacts.empty();
  });
}

void IslandSolver::list_running() {
  members_.clear();
  mechanisms_.clear();
  working_cars_.clear();
  for (const IslandClock& clock : clocks_) {
    if (!clock.is_running()) continue;
    for (const int member : clock.island().members) {
      members_.push_back(member);
      const Articulation& body = scene_->articulations[member];
      if (body.has_workings && !body.is_limb && !body.frozen) working_cars_.push_back(member);
      if (Mechanism* mechanism = scene_->mechanism_led_by(member)) mechanisms_.push_back(mechanism);
    }
  }
}

}  // namespace pitwall

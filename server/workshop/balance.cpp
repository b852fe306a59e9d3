#include "server/workshop/balance.hpp"

#include <atomic>
#include <cmath>
#include <mutex>

#include <fmt/core.h>

#include "server/base/failure.hpp"

namespace pitwall::cli {
namespace {

struct SeatOutcome {
  std::size_t slot = 0;
  double place = 0;
  double win = 0;
  std::optional<double> time_s;
  std::uint32_t respawns = 0;
};
using RaceOutcome = std::vector<SeatOutcome>;  ///< By seat.

/// One race of a plan.
struct Heat {
  Heat(const BalancePlan& plan, std::size_t job) : number(job % plan.races) {
    const std::size_t series = job / plan.races + (plan.with_all_skills ? 0 : 1);
    if (series > 0) lacking = plan.skills[series - 1];
    seat_that_lacks = number % plan.drivers.size();
    // Once round the seats, the cars move on again, or one of them might never lack the skill.
    turn = lacking ? number / plan.drivers.size() : number;
  }

  [[nodiscard]] std::size_t car_of(const BalancePlan& plan, std::size_t seat) const {
    return (seat + turn) % plan.race.cars.size();
  }

  std::size_t number;
  std::optional<Skill> lacking;
  std::size_t seat_that_lacks;
  std::size_t turn;
};

Result<RaceOutcome> run_heat(const BalancePlan& plan, const Heat& heat, RaceSetup& setup) {
  setup.seed = plan.first_seed + heat.number;
  setup.cars.clear();
  for (std::size_t seat = 0; seat < plan.drivers.size(); ++seat) {
    setup.cars.push_back(plan.race.cars[heat.car_of(plan, seat)]);
  }
  if (heat.lacking) {
    for (PartSpec& part : setup.cars[heat.seat_that_lacks].parts) {
      if (part.type == PartType::chip)
        part.skills &= static_cast<SkillSet>(~skill_bit(*heat.lacking));
    }
    // It races like a car of the class, though its chip may now be on no list.
    setup.rules.car_class.parts.clear();
  }
  Result<Race> race = Race::create(setup);
  if (!race) return race.error();
  OfflineDrivers drivers(plan.drivers, setup.seed);
  while (!race->over()) race->step(drivers.inputs(*race));

  const std::vector<Standing> standings = race->standings();
  RaceOutcome outcome(standings.size());
  for (const Standing& row : standings) {
    const auto tied = static_cast<double>(std::ranges::count(standings, row.rank, &Standing::rank));
    outcome[row.seat] = {race->grid_slot(row.seat), row.rank + (tied - 1) / 2,
                         row.rank == 1 ? 1 / tied : 0, row.time_s, row.respawns};
  }
  return outcome;
}

std::vector<RaceOutcome> run_heats(const BalancePlan& plan, const Workers& workers,
                                   const Balance::Progress& progress) {
  std::vector<RaceOutcome> outcomes(plan.races *
                                    (plan.skills.size() + (plan.with_all_skills ? 1 : 0)));
  std::atomic<std::size_t> next = 0;
  std::mutex mutex;
  std::size_t done = 0;
  std::optional<std::pair<std::size_t, Error>> first_refusal;
  workers.run([&](std::size_t /*worker*/) {
    RaceSetup setup = plan.race;
    for (std::size_t job = next++; job < outcomes.size(); job = next++) {
      Result<RaceOutcome> outcome = run_heat(plan, Heat(plan, job), setup);
      const std::scoped_lock lock(mutex);
      if (outcome) {
        outcomes[job] = *std::move(outcome);
        if (progress) progress(++done, outcomes.size());
      } else if (!first_refusal || job < first_refusal->first) {
        first_refusal.emplace(job, outcome.error());
        next = outcomes.size();
      }
    }
  });
  if (!first_refusal) return outcomes;
  throw Failure(fmt::format("the race with seed {} cannot start: {}",
                            plan.first_seed + first_refusal->first % plan.races,
                            first_refusal->second.message()));
}

void add_outcome(Record& record, const SeatOutcome& outcome) {
  record.wins += outcome.win;
  record.respawns += outcome.respawns;
  record.places.push_back(outcome.place);
  if (outcome.time_s) record.times_s.push_back(*outcome.time_s);
}

}  // namespace

Record::Interval Record::win_interval() const {
  constexpr double z = 1.96;
  const auto count = static_cast<double>(races);
  const double share = std::min(win_share(), 1.0);
  const double middle = share + z * z / (2 * count);
  const double margin = z * std::sqrt((share * (1 - share) + z * z / (4 * count)) / count);
  const double scale = 1 + z * z / count;
  return {std::max((middle - margin) / scale, 0.0), std::min((middle + margin) / scale, 1.0)};
}

Spread Record::places_lost() const {
  std::vector<double> lost = places;
  for (double& place : lost) place -= static_cast<double>(seats + 1) / 2;
  return Spread::of(lost).value_or(Spread{});
}

Balance Balance::run(const BalancePlan& plan, const Workers& workers, const Progress& progress) {
  const std::vector<RaceOutcome> outcomes = run_heats(plan, workers, progress);
  Balance balance{plan.race.track.name, plan.race.rules.name, plan.race.laps,
                  plan.drivers.size(),  plan.races,           plan.first_seed};
  const auto named = [&](std::vector<Record>& records, std::string_view name) -> Record& {
    const auto found = std::ranges::find(records, name, &Record::name);
    if (found != records.end()) return *found;
    return records.emplace_back(Record{std::string(name), plan.races, balance.seats});
  };
  for (std::size_t slot = 0; slot < balance.seats && plan.with_all_skills; ++slot) {
    named(balance.slots, std::to_string(slot));
  }
  for (std::size_t job = 0; job < outcomes.size(); ++job) {
    const Heat heat(plan, job);
    if (heat.lacking) {
      add_outcome(named(balance.skills, skill_names[static_cast<std::size_t>(*heat.lacking)]),
                  outcomes[job][heat.seat_that_lacks]);
      continue;
    }
    for (std::size_t seat = 0; seat < balance.seats; ++seat) {
      const SeatOutcome& outcome = outcomes[job][seat];
      const auto driver = static_cast<std::size_t>(plan.drivers[seat]);
      add_outcome(balance.slots[outcome.slot], outcome);
      add_outcome(named(balance.cars, plan.car_names[heat.car_of(plan, seat)]), outcome);
      add_outcome(named(balance.drivers, driver_names[driver]), outcome);
    }
  }
  return balance;
}

std::vector<Skill> skills_in_play(const RaceSetup& race) {
  SkillSet usable = 0;
  for (const CarSpec& car : race.cars) {
    const bool is_armed = std::ranges::any_of(
        car.parts, [&](const PartSpec& part) { return race.rules.skills.has(part.weapon); });
    const auto fitted = static_cast<SkillSet>(is_armed ? all_skills : ~skill_bit(Skill::weapon));
    for (const PartSpec& part : car.parts) {
      if (part.type == PartType::chip) usable |= static_cast<SkillSet>(part.skills & fitted);
    }
  }
  std::vector<Skill> skills;
  for (std::size_t i = 0; i < skill_names.size(); ++i) {
    const auto skill = static_cast<Skill>(i);
    if ((usable & skill_bit(skill)) != 0 && race.rules.skills.has(skill)) skills.push_back(skill);
  }
  return skills;
}

}  // namespace pitwall::cli

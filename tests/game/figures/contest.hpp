#pragma once

#include <thread>

#include <fmt/core.h>

#include "server/base/thread_pool.hpp"
#include "server/workshop/balance.hpp"
#include "tests/game/garage.hpp"

namespace pitwall::garage {

using cli::Balance;
using cli::BalancePlan;
using cli::Record;

/// Races under `battle`, and keeps the score of figures that hold.
class Contest {
 public:
  /// The game is tuned only on seeds below this.
  static constexpr std::uint64_t default_seed = 2'000'001;

  Contest(std::size_t threads, std::uint64_t seed) : pool_(threads), seed_(seed) {}

  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  [[nodiscard]] bool holds() const { return holds_; }

  /// The best bot has every seat.
  [[nodiscard]] BalancePlan plan(const std::string& track, const std::vector<CarSpec>& cars,
                                 std::size_t seats, std::size_t races) const {
    BalancePlan plan{.race = {.track = sure(load_track(track)), .cars = cars, .rules = rules_},
                     .drivers = std::vector(seats, Driver::expert),
                     .races = races,
                     .first_seed = seed_};
    for (const CarSpec& spec : cars) plan.car_names.push_back(spec.name);
    return plan;
  }

  Balance run(const BalancePlan& plan) { return Balance::run(plan, pool_.workers()); }

  /// The mean of a lone car that the best bot drives. It is infinite unless every start finishes.
  double lone_time(BalancePlan plan, const CarSpec& spec) {
    plan.race.cars = {spec};
    plan.car_names = {spec.name};
    const Record record = run(plan).cars.at(0);
    return record.times_s.size() == plan.races ? cli::Spread::of(record.times_s)->mean : HUGE_VAL;
  }

  void judge(bool met, const std::string& figure) {
    fmt::print("{} {}\n", met ? "  ok" : "MISS", figure);
    std::fflush(stdout);
    holds_ = holds_ && met;
  }

 private:
  Rules rules_ = sure(load_rules("battle"));
  ThreadPool pool_;
  std::uint64_t seed_;
  bool holds_ = true;
};

inline std::vector<CarSpec> game_cars() {
  std::vector<CarSpec> cars;
  for (const std::string& name : game_car_names()) cars.push_back(car(name));
  return cars;
}

void check_class(Contest& contest);
void check_holds(Contest& contest);
void check_search(Contest& contest);

}  // namespace pitwall::garage

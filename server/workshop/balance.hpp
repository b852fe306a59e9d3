#pragma once

#include <functional>

#include "client/offline_drivers.hpp"
#include "server/workshop/comparison.hpp"

namespace pitwall::cli {

/// What to race, and how often.
struct BalancePlan {
  RaceSetup race;  ///< Its `cars` take the seats in turn, and move on by one with each race.
  std::vector<std::string> car_names;  ///< For people. Cars of one name count as one.
  std::vector<Driver> drivers;         ///< By seat.
  std::size_t races = 0;
  std::uint64_t first_seed = 1;
  bool with_all_skills = true;  ///< If false, only the races that lack a skill are run.
  /// Each is raced as often again, with one seat after another lacking it.
  std::vector<Skill> skills;
};

/// How the cars of one slot, design or driver fared.
struct Record {
  struct Interval {
    double least = 0;
    double most = 0;
  };

  /// Of the races. A dead heat shares its win.
  [[nodiscard]] double win_share() const { return wins / static_cast<double>(races); }
  /// Wilson's, at 95%.
  [[nodiscard]] Interval win_interval() const;
  /// What it would win if every car had the same chance.
  [[nodiscard]] double even_share() const {
    return static_cast<double>(places.size()) / static_cast<double>(races * seats);
  }
  /// Places behind the middle of the field.
  [[nodiscard]] Spread places_lost() const;

  std::string name;
  std::size_t races = 0;
  std::size_t seats = 0;
  double wins = 0;
  std::size_t respawns = 0;
  std::vector<double> places;   ///< Of each start. Cars that tie share the mean of their places.
  std::vector<double> times_s;  ///< Of each finish.
};

/// What decides a race: the draw, the car, the driver or a skill.
struct Balance {
  /// Hears how many races have been run, and of how many, from one thread at a time.
  using Progress = std::function<void(std::size_t done, std::size_t all)>;

  /// The number of workers changes no figure. Throws `Failure` if a race cannot start.
  static Balance run(const BalancePlan& plan, const Workers& workers,
                     const Progress& progress = {});

  [[nodiscard]] JsonObject json() const;
  [[nodiscard]] std::string table() const;
  [[nodiscard]] std::string svg() const;
  [[nodiscard]] std::string heading() const;

  std::string track;
  std::string rules;
  std::uint32_t laps = 1;
  std::size_t seats = 0;
  std::size_t races = 0;
  std::uint64_t first_seed = 1;
  std::vector<Record> slots;  ///< From the front.
  std::vector<Record> cars;
  std::vector<Record> drivers;
  std::vector<Record> skills;  ///< Of the car that lacked it.
};

/// Those that the rules have, and that one of the cars can use.
std::vector<Skill> skills_in_play(const RaceSetup& race);

}  // namespace pitwall::cli



#include <fmt/core.h>

#include "server/base/files.hpp"
#include "server/base/thread_pool.hpp"
#include "server/cli/progress_bar.hpp"
#include "server/cli/race_flags.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/balance.hpp"

namespace pitwall::cli {
namespace {

class BalanceCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Run many races, and report the wins by grid slot, car, driver and skill
A slot or a car is favoured if its even share lies below its 95% interval. Among 8 slots, chance
alone puts one outside in about one run in three, so confirm it with another --seed.

With --json: track, rules, laps, seats, races, seed, and the lists slots, cars, drivers and
skills. Each item has wins, win_share, win_share_least and win_share_most (Wilson's interval),
even_share, places_lost and places_lost_margin (its mean place behind the middle of the field;
for a skill, what the lack of it costs), starts, finishes, respawns and mean_time_s.

    pitwall balance --track oval --cars heavy,control,speed --svg balance.svg)");
    flags.text("--track", "TRACK", track_, "A built-in track or a file").required();
    flags
        .text("--cars", "CAR,CAR,...", cars_,
              "Built-in cars or files, which take the seats in turn")
        .required();
    rules_.declare(flags);
    flags.number("--seats", seats_, 1, max_race_seats,
                 "Cars in each race [8, or one for each lane]");
    flags.text(
        "--drivers", "DRIVER,DRIVER,...", drivers_,
        "For each seat, or one for all: novice, amateur, expert (or bot), idle or random [bot]");
    flags.text("--grid", "SEAT,SEAT,...", grid_, "The seats, from the front slot back [drawn]");
    flags.text("--skills", "SKILL,SKILL,...", skills_,
               "Race as often again for each, with one car lacking it; or all, or none [all]");
    flags.number("--races", races_, 1, 100'000, "How many races [200]");
    flags.number("--seed", seed_, 0, UINT64_MAX / 2,
                 "Of the first race; each later one has the next [1]");
    flags.number("--laps", laps_, 1, UINT32_MAX, "How many laps [1]");
    flags.number("--threads", threads_, 1, 256, "Threads that share the races [one for each core]");
    flags.toggle("--progress", progress_, "Show the progress bar even if stderr is no terminal");
    flags.text("--svg", "FILE", svg_, "Also plot the wins");
  }

  Exit run(Console& console) override {
    check_output("--svg", svg_, ".svg", {track_, rules_.name()});
    check_output("--svg", svg_, ".svg", split_car_list(cars_));
    const BalancePlan plan = load_plan(console);
    ThreadPool pool(threads_);
    ProgressBar bar(progress_);
    const Balance balance =
        Balance::run(plan, pool.workers(), [&](std::size_t done, std::size_t all) {
          bar.show(static_cast<double>(done) / static_cast<double>(all),
                   fmt::format("{} of {} races", done, all));
        });
    bar.clear();
    console.report(balance.json(), balance.table());
    if (svg_) or_fail(write_file(*svg_, balance.svg()));
    return Exit::done;
  }

 private:
  BalancePlan load_plan(Console& console) const {
    Warnings warnings;
    BalancePlan plan{.race = {.track = or_fail(load_track(track_, {}, &warnings)),
                              .laps = laps_,
                              .rules = rules_.load(console)},
                     .car_names = split_car_list(cars_),
                     .races = races_,
                     .first_seed = seed_};
    if (plan.car_names.size() > max_race_seats) {
      throw Failure(fmt::format("--cars: lists {}, and the most is {}", plan.car_names.size(),
                                max_race_seats));
    }
    for (const std::string& name : plan.car_names) {
      plan.race.cars.push_back(load_legal_car(name, plan.race.rules, warnings));
    }
    console.warn(warnings);
    const std::size_t lanes = plan.race.track.lanes.size();
    const std::size_t seats = seats_.value_or(lanes > 0 ? lanes : max_race_seats);
    plan.drivers = parse_drivers(drivers_, seats, "--seats is");
    if (grid_) plan.race.grid = parse_grid(*grid_);
    if (const MaybeError error = check_grid(plan.race.grid, seats))
      throw Failure("--" + error->message());
    plan.skills = choose_skills(plan);
    return plan;
  }

  [[nodiscard]] std::vector<Skill> choose_skills(const BalancePlan& plan) const {
    std::vector<Skill> in_play = skills_in_play(plan.race);
    const bool is_played =
        plan.drivers.size() > 1 &&
        std::ranges::any_of(plan.drivers, [](Driver driver) { return driver != Driver::idle; });
    if (skills_ == "none" || (skills_ == "all" && !is_played)) return {};
    if (skills_ == "all") return in_play;
    std::vector<Skill> skills = parse_skills(skills_);
    for (const Skill skill : skills) {
      if (std::ranges::count(in_play, skill) > 0) continue;
      throw Failure(fmt::format("--skills: under these rules, none of the cars has \"{}\"",
                                skill_names[static_cast<std::size_t>(skill)]));
    }
    return skills;
  }

  std::string track_;
  std::string cars_;
  RulesFlag rules_;
  std::optional<std::size_t> seats_;
  std::string drivers_ = "bot";
  std::optional<std::string> grid_;
  std::string skills_ = "all";
  std::size_t races_ = 200;
  std::uint64_t seed_ = 1;
  std::uint32_t laps_ = 1;
  std::size_t threads_ = default_threads();
  bool progress_ = false;
  std::optional<std::string> svg_;
};

}  // namespace

std::unique_ptr<Command> make_balance_command() { return std::make_unique<BalanceCommand>(); }

}  // namespace pitwall::cli

// What the class of `battle` leaves to a builder, and how much that is worth.
#include <cmath>
#include <random>
#include <set>

#include "tests/game/figures/contest.hpp"
#include "tests/game/figures/designs.hpp"

namespace pitwall::garage {
namespace {

struct Gene {
  double Design::* value;
  double least;
  double most;
};

constexpr std::array<Gene, 15> genes{{
    {&Design::mass, 0.1, 0.4},
    {&Design::top_speed, 3, 5.05},
    {&Design::budget_share, 0.6, 1},
    {&Design::length, 0.7, 1.14},
    {&Design::width, 0.75, 1.25},
    {&Design::wheelbase, 0.75, 1.25},
    {&Design::tire_size, 0.75, 1.4},
    {&Design::wheel_mass, 0.1, 2},
    {&Design::ballast_height, -0.004, 0.05},
    {&Design::front_friction, 0.2, 1.3},
    {&Design::rear_friction, 0.2, 1.3},
    {&Design::rolling_resistance, 0.8, 1.5},
    {&Design::roller_resistance, 0, 1.2},
    {&Design::gear_ratio, 3.9, 6},
    {&Design::thrust_deg, 0, 8},
}};

/// The standard's distributions differ from one library to the next.
double unit_draw(std::mt19937_64& random) { return static_cast<double>(random() >> 11) * 0x1p-53; }

Design mutated(Design design, std::mt19937_64& random) {
  for (const Gene& gene : genes) {
    if (unit_draw(random) > 0.2) continue;
    const double up = unit_draw(random);
    const double step = (up - unit_draw(random)) * (gene.most - gene.least) / 3;
    design.*gene.value = std::clamp(design.*gene.value + step, gene.least, gene.most);
  }
  return design;
}

/// Keeps each change that is legal and quicker, from the best of the `seeds`.
CarSpec climb(Contest& contest, const BalancePlan& plan, std::span<const Design> seeds, int steps) {
  std::mt19937_64 random(contest.seed());
  Design best;
  double best_time = HUGE_VAL;
  const auto attempt = [&](const Design& design) {
    const CarSpec spec = build(design, contest.rules().car_class);
    if (check_race_limits(spec, contest.rules())) return false;
    const double time = contest.lone_time(plan, spec);
    if (time < best_time) std::tie(best, best_time) = std::tuple(design, time);
    return true;
  };
  for (const Design& design : seeds) attempt(design);
  for (int tried = 0; tried < steps;) tried += attempt(mutated(best, random)) ? 1 : 0;
  return build(best, contest.rules().car_class);
}

/// What any builder would try first: the least losses, at each gearing.
std::vector<Design> first_guesses(bool electric) {
  std::vector<Design> guesses;
  for (int i = 0; i < 6; ++i) {
    Design design = electric ? kit_design() : Design{.mass = 0.2, .wheel_mass = 0.3};
    design.top_speed = 3.75 + 0.2 * i;
    design.gear_ratio = 4 + 0.25 * i;
    design.budget_share = 1;
    design.rolling_resistance = 0.8;
    design.roller_resistance = 0;
    design.thrust_deg = 1;
    guesses.push_back(design);
  }
  return guesses;
}

/// Races the car alone on `oval` with no zones, so that no skill gains by a pad or a puddle.
void check_holds_of(Contest& contest, const CarSpec& spec) {
  RaceSetup setup = contest.plan("oval", {spec}, 1, 1).race;
  setup.seed = contest.seed();
  setup.track.zones.clear();
  const double idle = time_idle(setup);
  const auto gain = [&](Skill skill, double most_heat) {
    return 1 - time_pressing(setup, skill, most_heat) / idle;
  };
  double held = -HUGE_VAL;
  for (std::size_t skill = 1; skill < skill_names.size(); ++skill) {
    held = std::max(held, gain(static_cast<Skill>(skill), 1));
  }
  // Short of overheating, swerves spend the heat that boosts would.
  const double swerves = std::max(gain(Skill::swerve_left, 0.9), gain(Skill::swerve_right, 0.9));
  const double boosts = gain(Skill::boost, 0.5);
  contest.judge(std::max(held, swerves) <= boosts / 2,
                fmt::format("{}: a held skill gains {:.1f}% and paced swerves {:.1f}% (at most "
                            "half of the {:.1f}% that boosts gain)",
                            spec.name, 100 * held, 100 * swerves, 100 * boosts));
}

}  // namespace

void check_holds(Contest& contest) {
  std::vector<CarSpec> cars = game_cars();
  // A bend puts most of its weight on the outer tires, and a swerve spins one of those.
  cars.push_back(build({.width = 0.75, .ballast_height = 0.03, .front_friction = 1.3},
                       contest.rules().car_class));
  cars.back().name = "a tall car";
  for (const CarSpec& spec : cars) check_holds_of(contest, spec);
}

void check_class(Contest& contest) {
  const Rules& rules = contest.rules();
  const auto is_legal = [&](const Design& design) {
    return !check_race_limits(build(design, rules.car_class), rules);
  };
  const auto spans = [&](const char* what, double Design::* value, Design design) {
    const double middle = design.*value;
    bool met = true;
    for (const double factor : {0.75, 1.25}) {
      design.*value = middle * factor;
      met = met && is_legal(design);
    }
    contest.judge(met, fmt::format("the class spans 25% either way in {}", what));
  };
  spans("control's mass", &Design::mass, {});
  spans("control's top speed", &Design::top_speed, {});
  // A stronger motor must be geared lower. At this share, the impulse is that of `control`.
  spans("control's impulse", &Design::budget_share, {.top_speed = 3.8, .budget_share = 0.755});
  spans("control's width", &Design::width, {});
  // The tires must stay clear of the rollers, so these two make room for them.
  spans("control's wheelbase", &Design::wheelbase, {.length = 1.12, .wheelbase = 1 / 1.12});
  spans("length, from 200 mm", &Design::length, {.length = 0.2 / 0.218, .tire_size = 0.75});
  spans("control's tires", &Design::tire_size, {});

  const std::string plain = PITWALL_SOURCE_DIR "/examples/plain.car.json";
  contest.judge(!check_race_limits(car(plain), rules), "examples/plain.car.json is legal");
  CarSpec beyond = car("control");
  part(beyond, "motor").surface_top_speed_mps = 12;
  const std::string refusal = check_race_limits(beyond, rules).value_or(Error{}).message();
  contest.judge(refusal.find("\"open\"") != std::string::npos,
                "a car from beyond the class is refused: " + refusal);
}

void check_search(Contest& contest) {
  constexpr std::size_t starts = 20;
  constexpr std::size_t races = 32;
  std::vector<CarSpec> finds;
  for (const std::string& track : game_track_names()) {
    const BalancePlan trial = contest.plan(track, {}, 1, starts);
    // The search has starts of its own, so that it cannot fit those that judge it.
    BalancePlan search = contest.plan(track, {}, 1, 4);
    search.first_seed += starts;
    CarSpec simple = climb(contest, search, first_guesses(false), 60);
    search.races = 2;
    CarSpec electric = climb(contest, search, first_guesses(true), 30);

    double built_in = HUGE_VAL;
    for (const CarSpec& spec : game_cars())
      built_in = std::min(built_in, contest.lone_time(trial, spec));
    const double simple_time = contest.lone_time(trial, simple);
    const double electric_time = contest.lone_time(trial, electric);
    const double kit_time = contest.lone_time(trial, car("kit"));
    const double gain = 1 - std::min({simple_time, electric_time, kit_time}) / built_in;
    contest.judge(
        std::isfinite(gain) && gain <= 0.1,
        fmt::format(
            "{}: the search finds {:.2f} s with a simple motor of {:.2f} m/s and {:.2f} s with an "
            "electric one, and kit takes {:.2f} s, against {:.2f} s: {:.1f}% less (at most 10%)",
            track, simple_time, rate_motor(simple).surface_top_speed_mps, electric_time, kit_time,
            built_in, 100 * gain));
    simple.name = "the find for " + track;
    check_holds_of(contest, simple);
    finds.push_back(std::move(simple_time < electric_time ? simple : electric));
    finds.back().name = track;
  }
  std::set<std::string> winners;
  for (const std::string& track : game_track_names()) {
    const std::vector<Record> cars =
        contest.run(contest.plan(track, finds, finds.size(), races)).cars;
    fmt::print("     {}, wins in {} races of the cars found for", track, races);
    for (const Record& find : cars) fmt::print(" {} {:.1f}%", find.name, 100 * find.win_share());
    fmt::print("\n");
    winners.insert(std::ranges::max(cars, {}, &Record::wins).name);
  }
  contest.judge(
      winners.size() > 1,
      fmt::format("{} of those cars are best on some track (at least 2)", winners.size()));
}

}  // namespace pitwall::garage

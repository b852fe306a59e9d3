// Measures the balance that docs/figures.md quotes.
#include <set>

#include "server/base/numbers.hpp"
#include "server/workshop/test_drive.hpp"
#include "tests/game/figures/contest.hpp"

namespace pitwall::garage {
namespace {

void check_slots(Contest& contest, std::size_t seats, double least, double most) {
  constexpr std::size_t races = 400;
  for (const std::string& track : game_track_names()) {
    std::string shares;
    bool met = true;
    for (const Record& slot :
         contest.run(contest.plan(track, {car("control")}, seats, races)).slots) {
      shares += fmt::format(" {:.1f}%", 100 * slot.win_share());
      met = met && slot.win_share() >= least && slot.win_share() <= most;
    }
    contest.judge(met, fmt::format("{}, wins by slot in {} races of {} ({:g} to {:g}%):{}", track,
                                   races, seats, 100 * least, 100 * most, shares));
  }
}

void check_draw(Contest& contest) { check_slots(contest, 8, 0.04, 0.25); }
void check_duel(Contest& contest) { check_slots(contest, 2, 0.42, 0.58); }

void check_play(Contest& contest) {
  constexpr std::size_t races = 100;
  for (const std::string& track : game_track_names()) {
    for (const auto& [others, name, least] :
         {std::tuple(Driver::idle, "nothing", 0.7), {Driver::random, "at random", 0.5}}) {
      BalancePlan plan = contest.plan(track, {car("control")}, 8, races);
      std::fill(plan.drivers.begin() + 1, plan.drivers.end(), others);
      plan.race.grid = {1, 2, 3, 4, 5, 6, 7, 0};
      const Record bot = contest.run(plan).slots.back();
      contest.judge(bot.win_share() >= least,
                    fmt::format("{}, from the last slot against seven that press {}: {:.1f}% of {} "
                                "races (at least {:g}%)",
                                track, name, 100 * bot.win_share(), races, 100 * least));
    }
  }
}

void check_strengths(Contest& contest) {
  for (const std::string& track : game_track_names()) {
    BalancePlan plan = contest.plan(track, {car("control")}, 3, 30);
    plan.drivers = {Driver::novice, Driver::amateur, Driver::expert};
    std::vector<double> places;
    for (const Record& driver : contest.run(plan).drivers) {
      places.push_back(cli::Spread::of(driver.places)->mean);
    }
    contest.judge(places[0] > places[1] && places[1] > places[2],
                  fmt::format("{}, mean place of the novice, the amateur and the expert: {:.2f}, "
                              "{:.2f}, {:.2f}",
                              track, places[0], places[1], places[2]));
  }
}

void check_skills(Contest& contest) {
  // Each has one track, named beforehand, since trying them all would undo the 95%.
  constexpr std::array<std::tuple<Skill, const char*, std::size_t>, 8> trials{{
      {Skill::boost, "oval", 24},
      {Skill::brake, "jungle", 160},
      {Skill::jump, "oval", 32},
      {Skill::slam, "urban", 96},
      {Skill::swerve_left, "oval", 48},
      {Skill::swerve_right, "snowy", 80},
      {Skill::stabilize, "snowy", 200},
      {Skill::weapon, "snowy", 1000},
  }};
  for (const auto& [skill, track, races] : trials) {
    BalancePlan plan = contest.plan(track, {car("control")}, 8, races);
    plan.with_all_skills = false;
    plan.skills = {skill};
    const Record without = contest.run(plan).skills.at(0);
    const cli::Spread lost = without.places_lost();
    contest.judge(
        lost.mean - *lost.margin() >= 0.1,
        fmt::format("{}, places lost without {}: {:.2f} +/- {:.2f} in {} races (at least 0.1)",
                    track, without.name, lost.mean, *lost.margin(), races));
  }
}

void check_cars(Contest& contest) {
  constexpr std::size_t starts = 20;
  constexpr std::size_t races = 60;
  const std::vector<CarSpec> cars = game_cars();
  const auto tracks = static_cast<double>(game_track_names().size());
  std::set<std::string> best;
  std::vector<double> shares(cars.size());
  for (const std::string& track : game_track_names()) {
    const Balance mixed = contest.run(contest.plan(track, cars, 8, races));
    std::vector<double> times;
    fmt::print("     {}, time alone and wins in {} mixed races:", track, races);
    for (std::size_t i = 0; i < cars.size(); ++i) {
      times.push_back(contest.lone_time(contest.plan(track, {}, 1, starts), cars[i]));
      shares[i] += mixed.cars.at(i).win_share() / tracks;
      fmt::print(" {} {:.2f} s {:.1f}%", cars[i].name, times[i], 100 * mixed.cars[i].win_share());
    }
    fmt::print("\n");
    best.insert(cars[std::ranges::min_element(times) - times.begin()].name);
  }
  const double least = 0.5 / static_cast<double>(cars.size());
  for (std::size_t i = 0; i < cars.size(); ++i) {
    const bool is_best = best.contains(cars[i].name);
    contest.judge(
        is_best && shares[i] >= least,
        fmt::format("{} is best on {} track, and wins {:.1f}% of mixed races (at least {:.1f}%)",
                    cars[i].name, is_best ? "a" : "no", 100 * shares[i], 100 * least));
  }
}

void check_finishes(Contest& contest) {
  constexpr std::uint64_t starts = 30;
  int drives = 0;
  int finishes = 0;
  for (const char* name : {"urban", "jungle", "snowy"}) {
    const TrackSpec track = sure(load_track(name));
    for (const CarSpec& spec : game_cars()) {
      for (std::uint64_t start = 0; start < starts; ++start, ++drives) {
        finishes +=
            sure(cli::test_drive(track, spec, contest.seed() + start, contest.rules())).time_s ? 1
                                                                                               : 0;
      }
    }
  }
  contest.judge(finishes == drives,
                fmt::format("a lone car that presses nothing finishes {} of {}", finishes, drives));
}

constexpr std::array<std::pair<std::string_view, void (*)(Contest&)>, 10> balance_parts{{
    {"draw", check_draw},
    {"duel", check_duel},
    {"play", check_play},
    {"strengths", check_strengths},
    {"skills", check_skills},
    {"cars", check_cars},
    {"class", check_class},
    {"holds", check_holds},
    {"search", check_search},
    {"finishes", check_finishes},
}};

int measure_balance(std::span<char*> arguments) {
  std::uint64_t threads = std::thread::hardware_concurrency();
  std::uint64_t seed = Contest::default_seed;
  std::set<std::string_view> wanted;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::string_view word = arguments[i];
    const auto number =
        i + 1 < arguments.size() ? parse_number<std::uint64_t>(arguments[i + 1]) : std::nullopt;
    if (number && (word == "--seed" || (word == "--threads" && *number <= 256))) {
      (word == "--seed" ? seed : threads) = *number;
      ++i;
    } else if (std::ranges::any_of(balance_parts,
                                   [&](const auto& part) { return part.first == word; })) {
      wanted.insert(word);
    } else {
      fmt::print(stderr, "balance takes --seed N, --threads N, and any of:");
      for (const auto& [name, check] : balance_parts) fmt::print(stderr, " {}", name);
      fmt::print(stderr, "\n");
      return 2;
    }
  }
  Contest contest(threads, seed);
  for (const auto& [name, check] : balance_parts) {
    if (wanted.empty() || wanted.contains(name)) check(contest);
  }
  return contest.holds() ? 0 : 1;
}

}  // namespace
}  // namespace pitwall::garage

int main(int argc, char** argv) {
  return pitwall::garage::measure_balance(std::span(argv, argc).subspan(1));
}

// Measures what docs/racing.md quotes. An argument picks one of: cars, hinges, seats.
#include "tests/game/garage.hpp"

namespace pitwall::garage {
namespace {

constexpr std::array<const char*, 3> car_names{"heavy", "control", "speed"};

bool judge(const char* what, double measured, double limit) {
  const bool holds = measured <= limit;
  std::printf("%s: %.3g (limit %g)%s\n\n", what, measured, limit, holds ? "" : " FAILS");
  return holds;
}

/// How far any wheel or blade is from its hinge, or a ram from its slide.
double widest_gap(const Race& race) {
  double widest = 0;
  for (std::size_t slot = 0; slot < race.seats(); ++slot) {
    const std::vector<PartSpec>& parts = race.world().car_spec(slot).parts;
    const Pose chassis = race.world().car(slot).pose;
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const Vec3 anchor = race.world().part_pose(slot, i) * parts[i].part_mount.position;
      Vec3 gap = inverse(chassis * parts[i].chassis_mount.value_or(Pose{})) * anchor;
      if (std::holds_alternative<Ram>(parts[i].weapon)) gap.z = 0;
      widest = std::max(widest, length(gap));
    }
  }
  return widest;
}

void print_shares(const char* what, const std::array<double, 8>& wins, double races) {
  std::printf("%-18s", what);
  for (const double count : wins) std::printf(" %5.1f%%", 100 * count / races);
  std::printf("\n");
}

bool seats_are_fair() {
  constexpr int races = 400;
  RaceSetup setup{.track = sure(load_track("oval")), .cars = std::vector(8, car("control"))};
  std::array<double, 8> by_seat{};
  std::array<double, 8> by_slot{};
  for (setup.seed = 1; setup.seed <= races; ++setup.seed) {
    Race race = sure(Race::create(setup));
    while (!race.over()) play_bots(race, setup.seed);
    const std::vector<Standing> standings = race.standings();
    const auto winners = std::ranges::count(standings, 1, &Standing::rank);
    for (const Standing& winner : std::span(standings).first(winners)) {
      by_seat.at(winner.seat) += 1.0 / static_cast<double>(winners);
      by_slot.at(race.grid_slot(winner.seat)) += 1.0 / static_cast<double>(winners);
    }
  }
  std::printf("Wins in %d races of 8 equal cars on oval\n", races);
  print_shares("by seat", by_seat, races);
  print_shares("by slot, from pole", by_slot, races);
  constexpr double expected = races / 8.0;
  double chi_squared = 0;
  for (const double wins : by_seat) chi_squared += (wins - expected) * (wins - expected) / expected;
  // Chance passes this once in a hundred, with 7 degrees of freedom.
  return judge("Chi squared of the seats", chi_squared, 18.48);
}

bool no_car_is_best(bool skills) {
  constexpr int starts = 3;
  std::printf("Mean time of %d starts alone, %s skills\n", starts,
              skills ? "with a bot's" : "without");
  std::array<int, 3> tracks_won{};
  for (const char* track : {"urban", "jungle", "snowy"}) {
    RaceSetup setup{.track = sure(load_track(track))};
    std::array<double, 3> times{};
    std::printf("%-8s", track);
    for (std::size_t i = 0; i < car_names.size(); ++i) {
      setup.cars = {car(car_names.at(i))};
      for (setup.seed = 1; setup.seed <= starts; ++setup.seed) {
        Race race = sure(Race::create(setup));
        while (skills && !race.over()) play_bots(race, setup.seed);
        step_to(race, UINT32_MAX);
        times.at(i) += race.standings()[0].time_s.value_or(HUGE_VAL) / starts;
      }
      std::printf(" %s %.2f s ", car_names.at(i), times.at(i));
    }
    std::printf("\n");
    ++tracks_won.at(std::ranges::min_element(times) - times.begin());
  }
  return judge("The most tracks on which one car is best", std::ranges::max(tracks_won), 2);
}

bool hinges_hold() {
  RaceSetup setup{.track = sure(load_track("jungle")), .seed = 1};
  for (std::size_t seat = 0; seat < 8; ++seat) setup.cars.push_back(car(car_names.at(seat % 3)));
  Race race = sure(Race::create(setup));
  double widest = 0;
  while (!race.over()) {
    play_bots(race, setup.seed);
    widest = std::max(widest, widest_gap(race));
  }
  return judge("Widest gap of a hinge or a ram's slide in a race of 8, mm", 1000 * widest, 0.01);
}

}  // namespace
}  // namespace pitwall::garage

int main(int argc, char** argv) {
  using namespace pitwall::garage;
  const auto wanted = [&](std::string_view name) { return argc < 2 || name == argv[1]; };
  if (std::ranges::none_of(std::array{"cars", "hinges", "seats"}, wanted)) {
    std::fprintf(stderr, "race-figures takes one of: cars, hinges, seats\n");
    return 2;
  }
  bool holds = true;
  if (wanted("cars")) {
    for (const bool skills : {false, true}) holds = no_car_is_best(skills) && holds;
  }
  if (wanted("hinges")) holds = hinges_hold() && holds;
  if (wanted("seats")) holds = seats_are_fair() && holds;
  return holds ? 0 : 1;
}

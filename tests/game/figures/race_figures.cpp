// Measures what docs/racing.md quotes. An argument picks one of: cars, hinges, pile, seats.
#include <ctime>

#include "server/content/convex_hull.hpp"
#include "sim/race/race_constants.hpp"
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

/// Along X, with twice as many corners as sides.
Hull prism(int sides, Vec3 size) {
  std::vector<Vec3> corners;
  for (int i = 0; i < sides; ++i) {
    const double angle = 2 * pi * (i + 0.5) / sides;
    for (const double end : {-0.5, 0.5}) {
      corners.push_back({end * size.x, sine(angle) * size.y / 2, cosine(angle) * size.z / 2});
    }
  }
  return sure(convex_hull(corners));
}

/// With all the shapes and hull corners that a race allows, and the fastest motor and blade.
CarSpec car_at_the_limits(bool faceted_tires) {
  CarSpec spec = car("heavy");
  part(spec, "motor").drive_impulse_ns = race_constant("CAR_MAX_DRIVE_IMPULSE_NS");
  part(spec, "motor").surface_top_speed_mps =
      faceted_tires ? 0.016 * race_constant("CAR_MAX_FACETED_SPIN_RAD_S")
                    : race_constant("CAR_MAX_TOP_SPEED_MPS");
  part(spec, "blade").weapon =
      Blade{race_constant("CAR_MAX_BLADE_TORQUE_NM"), race_constant("CAR_MAX_BLADE_SPIN_RAD_S")};
  part(spec, "chassis").shapes[0].geometry = prism(96, {0.052, 0.006, 0.174});
  std::vector<Shape>& tiles = part(spec, "shell").shapes;
  tiles.clear();
  for (int row = 0; row < 8; ++row) {
    for (const Vec3 corner : {Vec3{-1, -1, 0}, {-1, 1, 0}, {1, -1, 0}, {1, 1, 0}}) {
      const Vec3 place{0.022 * corner.x, 0.0075 * corner.y, 0.027 * (row - 3.5)};
      tiles.push_back({{place}, prism(faceted_tires ? 11 : 13, {0.044, 0.015, 0.027})});
    }
  }
  for (PartSpec& each : spec.parts) {
    if (each.type == PartType::tire && faceted_tires) {
      each.shapes[0].geometry = prism(16, {0.014, 0.032, 0.032});
    }
  }
  if (const MaybeError error = check_race_limits(spec)) return sure(Result<CarSpec>(*error));
  return spec;
}

/// Drops 8 cars on each other in a pen, with motors and weapons on. Gives the median frame, in ms.
double time_pile(const char* name, const CarSpec& spec) {
  SceneSpec scene;
  scene.world.ground = find_material("asphalt");
  for (std::uint32_t i = 0; i < 8; ++i) {
    const Vec3 place{0.06 * (i % 2), 0.02 + 0.05 * i, i % 4 < 2 ? 0 : 0.05};
    scene.world.cars.push_back({std::to_string(i), spec, {place, rotation_by({0, 0.7 * i, 0})}});
    scene.inputs.push_back({i, Skill::weapon, i});
  }
  for (int side = 0; side < 4; ++side) {
    const Quat turn = rotation_by({0, side * pi / 2, 0});
    scene.world.bodies.push_back({.name = "wall" + std::to_string(side),
                                  .pose = {rotate(turn, {0, 0.2, 0.3}), turn},
                                  .shapes = {{{}, Box{{0.8, 0.5, 0.1}}}},
                                  .fixed = true});
  }
  Lab lab = sure(Lab::create(scene));
  std::array<double, 100> frames_ms{};
  for (double& frame_ms : frames_ms) {
    const std::clock_t start = std::clock();
    lab.step();
    frame_ms = 1000 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  }
  std::ranges::sort(frames_ms);
  std::printf("%-32s %6.2f %6.2f\n", name, frames_ms[50], frames_ms[95]);
  return frames_ms[50];
}

bool piles_are_quick() {
  std::printf("Frame of 8 cars in a pile, ms    median    95%%\n");
  double slowest = 0;
  for (const char* name : car_names) slowest = std::max(slowest, time_pile(name, car(name)));
  slowest = std::max(slowest, time_pile("at the limits, round tires", car_at_the_limits(false)));
  slowest = std::max(slowest, time_pile("at the limits, faceted tires", car_at_the_limits(true)));
  return judge("The slowest median, ms", slowest, 250.0 / frames_per_second);
}

}  // namespace
}  // namespace pitwall::garage

int main(int argc, char** argv) {
  using namespace pitwall::garage;
  const auto wanted = [&](std::string_view name) { return argc < 2 || name == argv[1]; };
  if (std::ranges::none_of(std::array{"cars", "hinges", "pile", "seats"}, wanted)) {
    std::fprintf(stderr, "race-figures takes one of: cars, hinges, pile, seats\n");
    return 2;
  }
  bool holds = true;
  if (wanted("cars")) {
    for (const bool skills : {false, true}) holds = no_car_is_best(skills) && holds;
  }
  if (wanted("hinges")) holds = hinges_hold() && holds;
  if (wanted("pile")) holds = piles_are_quick() && holds;
  if (wanted("seats")) holds = seats_are_fair() && holds;
  return holds ? 0 : 1;
}

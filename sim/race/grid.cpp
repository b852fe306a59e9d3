#include "sim/race/grid.hpp"

#include <algorithm>
#include <numeric>

#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

// SplitMix64. The standard library's shuffle differs from one implementation to the next.
std::uint64_t next_grid_draw(std::uint64_t& state) {
  std::uint64_t bits = state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

Placement stand_by_seed(const Section& road, std::uint64_t seed, double most_skew,
                        const CarBox& car) {
  const auto draw = [&] { return static_cast<double>(next_grid_draw(seed) >> 11) * 0x1p-52 - 1; };
  const double aside = draw() * race_constant("GRID_SOLO_SPREAD") * car.room_on(road);
  const double skew = draw() * most_skew;
  return {{0, road.distance, aside}, stand_on_road(road, aside, skew, car)};
}

}  // namespace

std::vector<std::uint8_t> draw_grid(std::size_t seats, std::uint64_t seed) {
  std::vector<std::uint8_t> grid(seats);
  std::iota(grid.begin(), grid.end(), 0);
  for (std::size_t left = seats; left > 1; --left) {
    std::swap(grid[left - 1], grid[next_grid_draw(seed) % left]);
  }
  return grid;
}

double grid_stagger(const Route& route, std::size_t rows, const GridRules& grid) {
  if (!grid.max_stagger || rows < 2 || route.has_lanes()) return grid.stagger;
  const double straight_enough = cosine(radians(race_constant("GRID_STRAIGHT_DEG")));
  const std::span<const Section> sections = route.sections();
  const auto end = std::find_if(sections.begin(), sections.end() - 1, [&](const Section& section) {
    return section.gap || dot(section.forward, sections[0].forward) < straight_enough ||
           dot(section.up, sections[0].up) < straight_enough;
  });
  const double room =
      std::min(end->distance - race_constant("GRID_SETBACK") - race_constant("GRID_RUN_OFF"),
               route.length() * race_constant("GRID_MAX_SHARE"));
  return std::max(std::min(room / static_cast<double>(rows - 1), *grid.max_stagger), grid.stagger);
}

double slot_distance(std::size_t row, std::size_t rows, double stagger) {
  return race_constant("GRID_SETBACK") + stagger * static_cast<double>(rows - 1 - row);
}

bool overlap(const CarBox& a, const Pose& pose_a, const CarBox& b, const Pose& pose_b) {
  const Vec3 apart = inverse(pose_a) * (pose_b * b.middle) - a.middle;
  const Vec3 room = (a.size + b.size) / 2;
  return std::abs(apart.x) < room.x && std::abs(apart.y) < room.y && std::abs(apart.z) < room.z;
}

Pose stand_on_road(const Section& road, double aside, double skew, const CarBox& car) {
  const Vec3 middle = road.centre + road.right * aside +
                      road.up * (car.size.y / 2 + race_constant("GRID_CLEARANCE"));
  const Quat rotation =
      rotation_to_axes(road.right, road.up, -road.forward) * rotation_by({0, skew, 0});
  return {middle - rotate(rotation, car.middle), rotation};
}

Placement stand_alone(const Section& road, std::uint64_t seed, const CarBox& car) {
  return stand_by_seed(road, seed, radians(race_constant("GRID_SOLO_SKEW_DEG")), car);
}

Placement stand_in_lane(const Section& road, std::optional<std::uint64_t> seed, const CarBox& car) {
  if (!seed) return {{0, road.distance, 0}, stand_on_road(road, 0, 0, car)};
  const double spare = (1 - race_constant("GRID_SOLO_SPREAD")) * car.room_on(road);
  const double most_skew = radians(race_constant("GRID_SOLO_SKEW_DEG"));
  return stand_by_seed(road, *seed, std::min(most_skew, spare / car.radius()), car);
}

Placement stand_in_column(const Section& road, std::size_t column, const GridRules& grid,
                          const CarBox& car) {
  const std::size_t columns = grid.columns;
  column %= columns;
  const std::size_t from_right = column / 2 + (column % 2) * ((columns + 1) / 2);
  const double side =
      columns == 1 ? 0 : 1 - 2 * static_cast<double>(from_right) / static_cast<double>(columns - 1);
  const double aside = side * grid.spread * car.room_on(road);
  return {{0, road.distance, aside}, stand_on_road(road, aside, 0, car)};
}

}  // namespace pitwall

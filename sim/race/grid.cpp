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

/// `side` runs from -1 against the left edge to 1 against the right.
Pose stand_on_road(const Section& road, double side, double skew, const CarBox& car) {
  const double room = std::max(road.width - car.size.x, 0.0) / 2;
  const Vec3 middle = road.centre + road.right * (side * room) +
                      road.up * (car.size.y / 2 + race_constant("GRID_CLEARANCE"));
  const Quat rotation =
      rotation_to_axes(road.right, road.up, -road.forward) * rotation_by({0, skew, 0});
  return {middle - rotate(rotation, car.middle), rotation};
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

double slot_distance(std::size_t slot, std::size_t seats, const GridRules& grid) {
  return race_constant("GRID_SETBACK") + grid.stagger * static_cast<double>(seats - 1 - slot);
}

Pose stand_alone(const Section& road, std::uint64_t seed, const CarBox& car) {
  const auto draw = [&] { return static_cast<double>(next_grid_draw(seed) >> 11) * 0x1p-52 - 1; };
  const double side = draw() * race_constant("GRID_SOLO_SPREAD");
  return stand_on_road(road, side, draw() * radians(race_constant("GRID_SOLO_SKEW_DEG")), car);
}

Pose stand_in_lane(const Section& road, std::size_t lane, std::size_t lanes, double spread,
                   const CarBox& car) {
  if (lanes == 1) return stand_on_road(road, 0, 0, car);
  lane %= lanes;
  const std::size_t from_right = lane / 2 + (lane % 2) * ((lanes + 1) / 2);
  const double side = 1 - 2 * static_cast<double>(from_right) / static_cast<double>(lanes - 1);
  return stand_on_road(road, side * spread, 0, car);
}

}  // namespace pitwall

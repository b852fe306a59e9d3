#include "client/collision_watch.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {
namespace {

/// Gentler blows are two cars leaning on each other.
constexpr double least_collision_j = 0.01;
/// Blows between two cars that follow each other this closely are one collision.
constexpr std::uint32_t collision_frames = 30;

double energy_between(const Race& race, std::uint8_t seat_a, std::uint8_t seat_b) {
  const int car_a = static_cast<int>(race.grid_slot(seat_a));
  const int car_b = static_cast<int>(race.grid_slot(seat_b));
  double energy = 0;
  for (const auto& [a, b, joules] : race.world().blows()) {
    const bool between = std::minmax(a.car, b.car) == std::minmax(car_a, car_b);
    if (between && !a.dart && !b.dart) energy += joules;
  }
  return energy;
}

}  // namespace

std::vector<Collision> CollisionWatch::observe(const Race& race) {
  const std::size_t seats = race.seats();
  const std::uint32_t frame = race.frame() - 1;
  quiet_until_.resize(seats * seats);
  std::vector<Collision> found;
  for (std::size_t pair = 0; pair < quiet_until_.size(); ++pair) {
    const auto a = static_cast<std::uint8_t>(pair / seats);
    const auto b = static_cast<std::uint8_t>(pair % seats);
    const double energy = a < b ? energy_between(race, a, b) : 0;
    if (energy < least_collision_j) continue;
    if (std::exchange(quiet_until_[pair], frame + collision_frames) > frame) continue;
    const auto tells_of_it = [&](const RaceEvent& event) {
      return std::minmax(event.seat, event.by) == std::minmax(a, b);
    };
    if (std::ranges::none_of(race.events(), tells_of_it)) found.push_back({frame, a, b, energy});
  }
  return found;
}

}  // namespace pitwall

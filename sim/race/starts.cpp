#include "sim/race/starts.hpp"

#include <algorithm>
#include <optional>

#include "sim/math/number_text.hpp"
#include "sim/race/clearance.hpp"

namespace pitwall {
namespace {

class GridFitter {
 public:
  GridFitter(const Course& course, Clearance& clearance, std::uint32_t round)
      : course_(course), clearance_(clearance), round_(round), placed_(course.cars.size()) {}

  MaybeError fit(std::vector<Placement>& starts) {
    // Those that can stay go first, so that a car that must move takes nobody's slot.
    for (std::size_t slot = 0; slot < placed_.size(); ++slot)
      try_at(slot, course_.start(slot, round_));
    for (std::size_t slot = 0; slot < placed_.size(); ++slot) {
      if (!placed_[slot] && course_.places.grid.empty()) move(slot);
      if (!placed_[slot]) return refusal(slot);
      starts.push_back(*placed_[slot]);
    }
    return std::nullopt;
  }

 private:
  bool try_at(std::size_t slot, const Placement& wanted) {
    const CarBox& car = course_.cars[slot];
    const Section road = road_at(course_.route, wanted.spot.way, wanted.spot.distance);
    const auto pose = clearance_.settle(slot, wanted.pose, road, Clearance::Ground::any);
    if (!pose || !clearance_.is_clear_of_moving(slot, *pose, 0, 0) ||
        clearance_.is_enclosed(*pose * car.middle)) {
      return false;
    }
    for (std::size_t other = 0; other < placed_.size() && course_.rules.cars_touch; ++other) {
      if (placed_[other] && overlap(car, *pose, course_.cars[other], placed_[other]->pose))
        return false;
    }
    placed_[slot] = {wanted.spot, *pose};
    return true;
  }

  /// Across the road if it can, so that it has as far to go as before.
  void move(std::size_t slot) {
    const CarBox& car = course_.cars[slot];
    const RoadPlace wanted = course_.start(slot, round_).spot;
    for (const double shift : {0.0, -0.1, 0.1, -0.2, 0.2, -0.3, 0.3, -0.4, 0.4}) {
      const double distance = wanted.distance + shift;
      if (distance < 0 || distance > course_.route.length() - car.size.z) continue;
      const Section road = course_.route.at(distance);
      for (const double side : {0.6, 0.9, 0.3, 0.0, -0.3, -0.6, -0.9}) {
        const double aside = (wanted.aside < 0 ? -side : side) * car.room_on(road);
        if (try_at(slot, {{0, distance, aside}, stand_on_road(road, aside, 0, car)})) return;
      }
    }
  }

  [[nodiscard]] Error refusal(std::size_t slot) const {
    const std::string car = "the car of seat " + std::to_string(course_.seats[slot]);
    if (!course_.places.grid.empty()) {
      return {"grid[" + std::to_string(course_.grid_place(slot, round_)) + "]",
              car + " would start on nothing, or inside a body, an out zone or another car"};
    }
    const double distance = course_.start(slot, round_).spot.distance;
    return {
        "route",
        car + " has no clear road to start on, " +
            number_text(std::floor(distance * 100 + 0.5) / 100) +
            " m past the line; clear the road there, put the route on its surface, or set `grid`"};
  }

  const Course& course_;
  Clearance& clearance_;
  std::uint32_t round_;
  std::vector<std::optional<Placement>> placed_;
};

MaybeError check_respawn_places(const Course& course, Clearance& clearance) {
  for (const RoadPlace& place : course.places.respawns) {
    const Section road = road_at(course.route, place.way, place.distance);
    for (std::size_t slot = 0; slot < course.cars.size(); ++slot) {
      const CarBox& car = course.cars[slot];
      const auto pose = clearance.settle(slot, stand_on_road(road, place.aside, 0, car), road,
                                         Clearance::Ground::fixed);
      if (pose && !clearance.is_enclosed(*pose * car.middle)) continue;
      return Error{"respawns", "at the place near " +
                                   course.route.way(place.way).field(road.point) +
                                   ", the car of seat " + std::to_string(course.seats[slot]) +
                                   " would stand on nothing, or inside a body or an out zone"};
    }
  }
  return std::nullopt;
}

}  // namespace

MaybeError fit_grid(Course& course, const World& world) {
  Clearance clearance(world, course.cars.size());
  if (auto error = check_respawn_places(course, clearance)) return error;
  std::vector<Placement> starts;
  for (std::uint32_t round = 0; round < course.rounds; ++round) {
    if (auto error = GridFitter(course, clearance, round).fit(starts)) return error;
  }
  course.starts = std::move(starts);
  return std::nullopt;
}

}  // namespace pitwall

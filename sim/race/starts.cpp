#include "sim/race/starts.hpp"

#include <algorithm>
#include <array>
#include <numeric>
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
    // Those that can stay go first, so that a car that must move takes nobody's slot. Of two that
    // would overlap, the larger moves.
    std::vector<std::size_t> by_size(placed_.size());
    std::iota(by_size.begin(), by_size.end(), 0);
    std::ranges::stable_sort(by_size, {},
                             [&](std::size_t slot) { return course_.cars[slot].radius(); });
    for (const std::size_t slot : by_size) try_at(slot, course_.start(slot, round_));
    for (std::size_t slot = 0; slot < placed_.size(); ++slot) {
      if (!placed_[slot] && may_move(slot)) move(slot);
      if (!placed_[slot]) return refusal(slot);
      starts.push_back(*placed_[slot]);
    }
    return std::nullopt;
  }

 private:
  [[nodiscard]] const Route& route(std::size_t slot) const {
    return course_.lane(slot, round_).route;
  }

  bool try_at(std::size_t slot, const Placement& wanted) {
    const CarBox& car = course_.cars[slot];
    const Section road = road_at(route(slot), wanted.spot.way, wanted.spot.distance);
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

  [[nodiscard]] bool is_set() const { return !course_.places.grid.empty(); }

  /// A set place that would suit no car is the designer's mistake, which moving would hide.
  bool may_move(std::size_t slot) {
    const RoadPlace spot = course_.start(slot, round_).spot;
    return !is_set() || clearance_.is_on_open_road(road_at(route(slot), spot.way, spot.distance),
                                                   spot.aside, Clearance::Ground::any);
  }

  /// Across the road if it can, so that it has as far to go as before. Set places may be packed so
  /// tightly that the nearest room is beyond them all.
  void move(std::size_t slot) {
    constexpr double step = 0.1;
    for (int steps = 0; steps <= (is_set() ? 25 : 4); ++steps) {
      if (try_across(slot, -step * steps) || (steps > 0 && try_across(slot, step * steps))) return;
    }
  }

  bool try_across(std::size_t slot, double shift) {
    const CarBox& car = course_.cars[slot];
    const RoadPlace wanted = course_.start(slot, round_).spot;
    const double distance = wanted.distance + shift;
    const double least = is_set() && route(slot).closed() ? -route(slot).length() / 2 : 0;
    if (distance < least || distance > route(slot).length() - car.size.z) return false;
    const Section road = road_at(route(slot), wanted.way, distance);
    return std::ranges::any_of(std::array{0.6, 0.9, 0.3, 0.0, -0.3, -0.6, -0.9}, [&](double side) {
      const double aside = (wanted.aside < 0 ? -side : side) * car.room_on(road);
      return try_at(slot, {{wanted.way, distance, aside}, stand_on_road(road, aside, 0, car)});
    });
  }

  [[nodiscard]] Error refusal(std::size_t slot) const {
    const std::string car = "the car of seat " + std::to_string(course_.seats[slot]);
    if (is_set()) {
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
    if (clearance.is_on_open_road(road, place.aside, Clearance::Ground::fixed)) continue;
    return Error{"respawns", "at the place near " + course.route.way(place.way).field(road.point) +
                                 ", a car would stand on nothing, or inside a body or an out zone"};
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
  course.rearmost = race_constant("GRID_SETBACK");
  for (const Placement& start : course.starts) {
    course.rearmost = std::min(course.rearmost, start.spot.distance);
  }
  return std::nullopt;
}

}  // namespace pitwall

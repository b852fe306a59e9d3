#include "sim/collision/solid.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/math/warnings.hpp"
#include "sim/vehicle/car_model.hpp"

namespace pitwall {
namespace {

constexpr double least_clearance = 1e-4;
/// More than a quaternion of three decimals is out by.
constexpr double least_upthrust_deg = 0.25;

std::string millimetres(double metres) {
  return number_text(std::floor(metres * 1e5 + 0.5) / 100) + " mm";
}

Solid solid_of(const Collider& collider) { return {collider.convex, collider.frame}; }

/// Compares the two along many directions, among them the normals of the outer one's faces.
bool holds(const Collider& outer, const Collider& inner) {
  std::vector<Vec3> directions;
  directions.reserve(outer.convex.faces.size());
  for (const Convex::Face& face : outer.convex.faces) directions.push_back(face.normal);
  for (int x = -3; x <= 3; ++x) {
    for (int y = -3; y <= 3; ++y) {
      for (int z = -3; z <= 3; ++z)
        directions.push_back(normalized(Vec3{1.0 * x, 1.0 * y, 1.0 * z}));
    }
  }
  return std::ranges::all_of(directions, [&](Vec3 local) {
    const Vec3 direction = outer.frame.axes * local;
    return solid_of(inner).extent(direction) <= solid_of(outer).extent(direction) + 1e-9;
  });
}

class Inspection {
 public:
  Inspection(const CarSpec& car, const CarModel& built)
      : car_(car), built_(built), colliders_(built.model.drawn_colliders()) {}

  std::vector<Error> warnings() {
    find_wheels_that_are_not_round();
    find_wheels_on_the_wrong_axis();
    find_parts_that_drag();
    find_hidden_colliders();
    return one_for_each_cause(warnings_);
  }

 private:
  [[nodiscard]] const PartSpec& part(const Collider& collider) const {
    return car_.parts[collider.part];
  }

  void warn(const Collider& collider, const std::string& cause) {
    const Error warning{item_path("parts", part(collider).name), cause};
    const auto same = [&](const Error& other) { return other.message() == warning.message(); };
    if (std::ranges::none_of(warnings_, same)) warnings_.push_back(warning);
  }

  void find_wheels_that_are_not_round() {
    for (const Collider& collider : colliders_) {
      const auto hides_it = [&](const Collider& other) {
        return other.wheel == collider.wheel && !other.turns && holds(other, collider);
      };
      if (part(collider).type == PartType::weapon) continue;
      if (!collider.turns || std::ranges::any_of(colliders_, hides_it)) continue;
      warn(collider, collider.convex.has_corners()
                         ? "is not round, so the car will hop and wander; use a cylinder, and keep "
                           "any mesh as the part's \"look\""
                         : "is not round about its hinge, so the car will hop and wander; centre "
                           "it on its mount, along the mount's X");
    }
  }

  void find_wheels_on_the_wrong_axis() {
    for (const Collider& collider : colliders_) {
      const PartSpec& wheel = part(collider);
      if (!wheel.chassis_mount) continue;
      const Vec3 axis = rotate(normalized(wheel.chassis_mount->rotation), {1, 0, 0});
      if (wheel.type == PartType::tire && axis.x * axis.x < 0.5) {
        warn(collider,
             "its axle does not lie across the car, so it skids; a tire turns about its "
             "mount's X");
      }
      if (wheel.type != PartType::roller) continue;
      // Its front edge is the higher if the top of its axle leans back.
      const double upthrust_deg =
          degrees(arctangent(axis.y < 0 ? -axis.z : axis.z, std::abs(axis.y)));
      if (axis.y * axis.y < 0.5) {
        warn(collider,
             "its axle is not upright, so it scrapes along walls; a roller turns about "
             "its mount's X, which \"rotation\": [0, 0, 0.7071, 0.7071] stands up");
      } else if (upthrust_deg > least_upthrust_deg) {
        warn(collider, "has " + number_text(std::floor(upthrust_deg * 10 + 0.5) / 10) +
                           " deg of upthrust, so it climbs walls and lifts the car off the course; "
                           "tilt its front edge down");
      }
    }
  }

  /// The road is the plane that best fits the bottoms of the tires.
  void find_parts_that_drag() {
    Mat3 moments = diagonal({0, 1e-12, 1e-12});
    Vec3 heights;
    for (const std::size_t index : built_.wheel_parts) {
      if (car_.parts[index].type != PartType::tire) continue;
      Bounds bounds;
      for (const Collider& collider : colliders_) {
        if (collider.wheel == built_.parts[index].wheel) bounds.add(collider.bounds);
      }
      const Vec3 place{1, bounds.centre().x, bounds.centre().z};
      moments = moments + outer(place, place);
      heights += place * bounds.lower.y;
    }
    if (moments.x.x == 0) return;
    const Vec3 fit = solve(moments, heights);
    const Vec3 up = normalized(Vec3{-fit.y, 1, -fit.z});
    for (const Collider& collider : colliders_) {
      const double clearance = -solid_of(collider).extent(-up) - fit.x * up.y;
      if (part(collider).type == PartType::tire || clearance >= least_clearance) continue;
      warn(collider, "drags on the road: its clearance is " + millimetres(clearance));
    }
  }

  void find_hidden_colliders() {
    for (const Collider& inner : colliders_) {
      for (const Collider& outer : colliders_) {
        const bool in_roller = part(outer).type == PartType::roller;
        const bool is_roller = part(inner).type == PartType::roller && inner.part != outer.part;
        if (&inner == &outer || !(in_roller || is_roller) || !holds(outer, inner)) continue;
        warn(inner, in_roller
                        ? "has a collider hidden inside the roller " + part(outer).name +
                              ", where it touches nothing; leave it out"
                        : "is hidden inside " + part(outer).name + ", so it never meets a wall");
      }
    }
  }

  const CarSpec& car_;
  const CarModel& built_;
  std::span<const Collider> colliders_;
  std::vector<Error> warnings_;
};

}  // namespace

std::vector<Error> car_warnings(const CarSpec& car) {
  const StandardFloatMode mode;
  const auto built = build_car_model(car);
  return built ? Inspection(car, *built).warnings() : std::vector<Error>{};
}

}  // namespace pitwall

#include "tests/bench/flat_world.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "server/base/json_writer.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/race/road.hpp"
#include "sim/vehicle/car_model.hpp"
#include "sim/vehicle/power.hpp"

namespace pitwall::bench {
namespace {

constexpr double units_of_inertia = units_per_kilogram * units_per_metre * units_per_metre;

Quat rotation_of(const Mat3& axes) { return rotation_to_axes(axes.x, axes.y, axes.z); }

JsonObject pose_json(const Pose& pose) {
  return JsonObject().add("p", pose.position * units_per_metre).add("q", pose.rotation);
}

/// Jacobi's method: each turn about one axis clears the product of inertia of the other two.
std::pair<Vec3, Quat> principal_inertia(const Mat3& inertia) {
  constexpr std::array<Vec3, 3> unit{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
  Quat axes;
  const auto entry = [&](int i, int j) {
    return dot(rotate(axes, unit[i]), inertia * rotate(axes, unit[j]));
  };
  for (int turn = 0; turn < 24; ++turn) {
    const int i = (turn + 1) % 3;
    const int j = (turn + 2) % 3;
    if (std::abs(entry(i, j)) < 1e-12 * trace(inertia)) continue;
    const double angle = arctangent(2 * entry(i, j), entry(i, i) - entry(j, j)) / 2;
    axes = axes * rotation_by(unit[turn % 3] * angle);
  }
  return {{entry(0, 0), entry(1, 1), entry(2, 2)}, axes};
}

/// The peers are given a cylinder along Y.
Pose collider_pose(const Convex& convex, const Pose& pose) {
  const bool round = convex.kind == Convex::Kind::cylinder;
  return round ? pose * Pose{{}, rotation_by({0, 0, -pi / 2})} : pose;
}

JsonArray points_json(std::span<const Vec3> points) {
  JsonArray json;
  for (const Vec3 point : points) json.add(point * units_per_metre);
  return json;
}

JsonObject collider_json(const Pose& pose, const Material& material) {
  return pose_json(pose)
      .add("friction", material.friction)
      .add("restitution", material.restitution);
}

JsonObject convex_json(const Convex& convex, const Pose& pose, const Material& material) {
  JsonObject json = collider_json(collider_pose(convex, pose), material);
  switch (convex.kind) {
    case Convex::Kind::box:
      return json.add("half_sizes", convex.half * units_per_metre);
    case Convex::Kind::cylinder:
      return json.add("radius", convex.radius * units_per_metre)
          .add("half_width", convex.half_length * units_per_metre);
    case Convex::Kind::hull:
      return json.add("hull", points_json(convex.vertices));
    default:
      throw std::runtime_error("the peers are given no spheres or capsules");
  }
}

/// Squared, from the space between the section's walls. Its centre would not tell a fence's two
/// faces apart.
double squared_distance(const Section& section, Vec3 place) {
  const double above = section.above(place);
  return squared(Vec3{section.ahead(place),
                      std::max(std::abs(section.aside(place)) - section.width / 2, 0.0),
                      above - std::clamp(above, 0.0, section.wall_height)});
}

/// The peers' triangles have one side, so each is wound to face the space above the road.
JsonArray triangles_json(const Mesh& mesh, const Route& route) {
  const std::span<const Vec3> at = mesh.vertices();
  JsonArray json;
  for (Mesh::Triangle corners : mesh.triangles()) {
    const Vec3 first = at[corners[0]];
    const Section nearest = std::ranges::min(
        route.sections(), {}, [&](const Section& each) { return squared_distance(each, first); });
    const Vec3 normal = cross(at[corners[1]] - first, at[corners[2]] - first);
    if (dot(normal, nearest.centre + nearest.up * nearest.width - first) < 0) {
      std::swap(corners[1], corners[2]);
    }
    json.add(JsonArray().add(corners[0]).add(corners[1]).add(corners[2]));
  }
  return json;
}

JsonArray scenery_json(const WorldSpec& spec, const std::optional<Route>& route) {
  JsonArray json;
  if (spec.ground) json.add(collider_json({}, *spec.ground).add("plane", true));
  for (const BodySpec& body : spec.bodies) {
    if (!body.fixed) throw std::runtime_error(body.name + ": the peers move only cars");
    for (const Shape& shape : body.shapes) {
      if (const auto* mesh = std::get_if<Mesh>(&shape.geometry)) {
        json.add(collider_json(body.pose * shape.pose, body.material)
                     .add("vertices", points_json(mesh->vertices()))
                     .add("triangles", triangles_json(*mesh, route.value())));
      } else {
        const PosedConvex baked = or_throw(bake_convex(shape));
        json.add(convex_json(baked.convex, body.pose * baked.pose, body.material));
      }
    }
  }
  return json;
}

Pose pose_in_model(const Collider& collider) {
  return {collider.frame.origin, rotation_of(collider.frame.axes)};
}

}  // namespace

/// Adds one car to the world's lists and to their JSON.
class FlatWorld::Writer {
 public:
  Writer(FlatWorld& world, const World& start, std::size_t car)
      : world_(world),
        start_(start),
        car_(car),
        spec_(start.car_spec(car)),
        layout_(or_throw(build_car_model(spec_))) {}

  void write(const Material& surface, JsonArray& bodies, JsonArray& hinges) {
    const Model& model = layout_.model;
    const std::size_t chassis = world_.bodies_.size();
    // The peers' mass dampers are fixed where they are drawn.
    MassProperties mass = model.primary;
    for (const Weight& weight : model.weights) mass = mass + weight.mass;
    const Pose chassis_frame{mass.centre, {}};
    world_.cars_.push_back({chassis, motor().surface_top_speed_mps});
    bodies.add(add_body(layout_.chassis, none, chassis_frame, mass, {}));

    for (int index = 0; index < std::ssize(model.wheels); ++index) {
      const Wheel& wheel = model.wheels[index];
      const PartSpec& part = spec_.parts[layout_.wheel_parts[index]];
      // In the frame of its first collider, a plain wheel needs no shape wrapped round it.
      const Collider& first = *std::ranges::find(model.colliders, index, &Collider::wheel);
      const Pose frame{wheel.mass.centre,
                       collider_pose(first.convex, pose_in_model(first)).rotation};
      const Vec3 axis = wheel.axis.x > 0 ? -wheel.axis : wheel.axis;
      const Vec3 normal = perpendicular(axis);
      const Pose pivot{wheel.anchor, rotation_to_axes(axis, normal, cross(axis, normal))};
      const Hinge& hinge = world_.hinges_.emplace_back(
          Hinge{chassis, world_.bodies_.size(), inverse(chassis_frame) * pivot,
                inverse(frame) * pivot, wheel.strikes ? 0 : wheel.radius});
      const BodyState car = start_.car(car_);
      const double rolling =
          -dot(car.velocity, rotate(car.pose.rotation, {0, 0, 1})) / wheel.radius;
      bodies.add(add_body(layout_.wheel_parts[index], index, frame, wheel.mass,
                          part.type == PartType::tire ? axis * rolling : Vec3{}));
      hinges.add(hinge_json(hinge, part, wheel.radius, surface));
      if (motor().electric && part.type == PartType::tire) {
        world_.cars_.back().top_speed = PowerUnit(spec_).free_rate() * wheel.radius;
      }
    }
  }

 private:
  [[nodiscard]] const PartSpec& motor() const { return spec_.parts[layout_.motor.value()]; }

  /// `frame` and `spin` are in the model's frame.
  JsonObject add_body(std::size_t part, int wheel, const Pose& frame, const MassProperties& mass,
                      Vec3 spin) {
    const Pose in_car = Pose{layout_.model.origin, {}} * frame;
    world_.bodies_.push_back({car_, part, inverse(layout_.parts[part].pose) * in_car});
    JsonArray colliders;
    for (const Collider& collider : layout_.model.drawn_colliders()) {
      if (collider.wheel != wheel || collider.hidden) continue;
      colliders.add(convex_json(collider.convex, inverse(frame) * pose_in_model(collider),
                                collider.material));
    }
    const auto [moments, axes] = principal_inertia(mass.inertia);
    const BodyState car = start_.car(car_);
    return pose_json(car.pose * in_car)
        .add("car", car_)
        .add("wheel", wheel != none)
        .add("velocity", car.velocity * units_per_metre)
        .add("spin", rotate(car.pose.rotation, spin))
        .add("mass", mass.mass * units_per_kilogram)
        .add("moments", moments * units_of_inertia)
        .add("principal_axes", inverse(frame.rotation) * axes)
        .add("colliders", colliders);
  }

  /// Below `top_rate` a hinge gives `drive`, and above it takes `drag`. The peers have no rolling
  /// resistance, so a tire's is that of its share of the car's weight. An `electric` hinge
  /// gives `drive` at rest, and less in a straight line to none at `top_rate`.
  [[nodiscard]] JsonObject hinge_json(const Hinge& hinge, const PartSpec& part, double radius,
                                      const Material& surface) const {
    double drive = 0;
    double drag = 0;
    double top_rate = 0;
    if (const auto* blade = std::get_if<Blade>(&part.weapon)) {
      drive = drag = blade->torque_nm;
    } else if (part.type == PartType::tire) {
      const auto tires =
          static_cast<double>(std::ranges::count(spec_.parts, PartType::tire, &PartSpec::type));
      const double arm = radius / tires;
      drag = physics.rolling_resistance * part.material.rolling_resistance *
             surface.rolling_resistance * layout_.model.mass * length(start_.config().gravity) *
             arm;
      if (motor().electric) {
        const PowerUnit power(spec_);
        drive = power.stall_torque() / tires - drag;
        top_rate = power.free_rate() * drive / (drive + drag);
      } else {
        drive = motor().drive_impulse_ns * frames_per_second * arm - drag;
        top_rate = motor().surface_top_speed_mps / radius;
      }
    }
    return JsonObject()
        .add("chassis", hinge.chassis)
        .add("wheel", hinge.wheel)
        .add("in_chassis", pose_json(hinge.in_chassis))
        .add("in_wheel", pose_json(hinge.in_wheel))
        .add("drive", drive * units_of_inertia)
        .add("drag", drag * units_of_inertia)
        .add("top_rate", top_rate)
        .add("electric", top_rate > 0 && motor().electric);
  }

  FlatWorld& world_;
  const World& start_;
  std::size_t car_;
  const CarSpec& spec_;
  CarModel layout_;
};

FlatWorld::FlatWorld(const SceneSpec& scene) : spec_(scene.world), frames_(scene.frames) {
  if (scene.track) {
    route_ = or_throw(Route::build(*scene.track));
    if (const MaybeError error = add_track(*scene.track, *route_, spec_)) {
      throw std::runtime_error(error->message());
    }
  }
  if (!spec_.joints.empty() || !scene.inputs.empty()) {
    throw std::runtime_error("the peers are given no joints or skills");
  }
  const World start = or_throw(World::create(spec_));
  const Material surface = scene.track ? scene.track->route[0].surface : spec_.ground.value();
  JsonArray bodies;
  JsonArray hinges;
  for (std::size_t car = 0; car < spec_.cars.size(); ++car) {
    Writer(*this, start, car).write(surface, bodies, hinges);
  }
  json_ = JsonObject()
              .add("units_per_metre", units_per_metre)
              .add("frames", frames_)
              .add("frames_per_second", frames_per_second)
              .add("gravity", spec_.config.gravity * units_per_metre)
              .add("scenery", scenery_json(spec_, route_))
              .add("bodies", bodies)
              .add("hinges", hinges)
              .text();
}

}  // namespace pitwall::bench

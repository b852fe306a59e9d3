#include <map>

#include "sim/dynamics/compound_shape.hpp"
#include "sim/math/name_order.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

constexpr std::size_t max_joints = 1024;

MaybeError check_config(const WorldConfig& config) {
  return first_error(
      {check_vector("gravity", config.gravity, 1e4),
       check_range("substeps", config.substeps, 1, 256),
       check_range("iterations", config.iterations, 1, 256),
       check_range("contact_normal_order_policy", config.contact_normal_order_policy, 0, 1)});
}

class ContentsBuilder {
 public:
  Result<Contents> build(const WorldSpec& spec) {
    if (auto error = within("world", check_config(spec.config))) return *error;
    holders_["world"] = {};
    if (spec.ground) {
      if (auto error = within("ground", check_material(*spec.ground))) return *error;
      scene_.statics.ground = add_fixed("ground", *spec.ground, {});
    }
    if (auto names = order_by_name("cars", spec.cars); !names) return names.error();
    for (const CarPlacement& car : spec.cars) {
      if (auto error = add_car(car, spec.skills)) return error->within(item_path("cars", car.name));
    }
    if (auto error = add_by_name("bodies", spec.bodies)) return *error;
    if (spec.joints.size() > max_joints) {
      return Error{"joints", "a world may have " + std::to_string(max_joints) + ", not " +
                                 std::to_string(spec.joints.size())};
    }
    if (auto error = add_by_name("joints", spec.joints)) return *error;
    Result<ZoneField> zones = ZoneField::create(spec.zones);
    if (!zones) return zones.error();
    scene_.zones = *std::move(zones);
    scene_.timetable.restart(0, scene_.articulations);
    arm_cars();
    if (!spec.cars_touch) exempt_cars();
    scene_.mechanisms = group_joints(joints_);
    std::ranges::sort(scene_.exempt);
    scene_.articulations.shrink_to_fit();
    share_allowance();
    scene_.make_room();
    return std::move(contents_);
  }

 private:
  /// What a joint may hold.
  struct Holder {
    int articulation = none;
    std::optional<std::uint32_t> statics;
    Pose pose;  ///< Takes a frame in the body to one in its articulation's design, or in the world.
    bool is_wheel = false;
    bool is_timed = false;
  };

  template <class Spec>
  MaybeError add_by_name(std::string_view list, const std::vector<Spec>& specs) {
    auto order = order_by_name(list, specs);
    if (!order) return order.error();
    if constexpr (std::is_same_v<Spec, BodySpec>) {
      // A body that is only a look comes last, or it would shift the numbers that contacts save.
      std::ranges::stable_partition(*order,
                                    [&](std::size_t i) { return !specs[i].shapes.empty(); });
    }
    for (const std::size_t index : *order) {
      if (auto error = add(specs[index])) return error->within(item_path(list, specs[index].name));
    }
    return std::nullopt;
  }

  std::uint32_t add_fixed(const std::string& name, const Material& material, const Pose& pose) {
    const auto index = static_cast<std::uint32_t>(scene_.statics.bodies.size());
    scene_.statics.bodies.push_back({name, material});
    holders_[name] = {none, index, pose};
    return index;
  }

  MaybeError add_car(const CarPlacement& car, const SkillRules& skills) {
    const auto index = static_cast<int>(scene_.articulations.size());
    auto vehicle = Vehicle::create(car, skills, scene_);
    if (!vehicle) return vehicle.error();
    holders_[vehicle->body_name(vehicle->layout().chassis)] = {index};
    for (const std::size_t part : vehicle->layout().wheel_parts) {
      holders_[vehicle->body_name(part)] = {.is_wheel = true};
    }
    contents_.vehicles.push_back(std::move(*vehicle));
    return std::nullopt;
  }

  void share_allowance() {
    const auto cars = static_cast<int>(contents_.vehicles.size());
    const auto others = static_cast<int>(contents_.body_names.size());
    const int whole = physics.frame_allowance * (cars == 0 ? physics.lab_factor : 1);
    const int share =
        std::max(whole / std::max(cars * physics.car_shares + others, 1), physics.least_share);
    for (int i = 0; i < cars + others; ++i) {
      scene_.articulations[i].allowance = share * (i < cars ? physics.car_shares : 1);
    }
    // Limbs share their car's, so they add nothing to the bound.
    for (const Vehicle& vehicle : contents_.vehicles) {
      const auto bodies = static_cast<int>(vehicle.carriers().size());
      for (const Vehicle::Carrier& carrier : vehicle.carriers()) {
        scene_.articulations[carrier.articulation].allowance = share * physics.car_shares / bodies;
      }
    }
  }

  void arm_cars() {
    for (int car = 0; car < std::ssize(contents_.vehicles); ++car) {
      Vehicle& vehicle = contents_.vehicles[car];
      vehicle.add_limbs(scene_, joints_);
      const bool held = std::ranges::any_of(joints_, [&](const Joint& joint) {
        return joint.ends[0].articulation == car || joint.ends[1].articulation == car;
      });
      vehicle.arm(scene_, joints_, held);
      contents_.weapon_owners.insert(contents_.weapon_owners.end(),
                                     vehicle.carriers().size() - 1 + vehicle.weapon_bodies().size(),
                                     car);
    }
  }

  void exempt_cars() {
    std::vector<int> earlier;
    for (int car = 0; car < std::ssize(contents_.vehicles); ++car) {
      std::vector<int> own = contents_.vehicles[car].weapon_bodies();
      for (const Vehicle::Carrier& carrier : contents_.vehicles[car].carriers()) {
        own.push_back(carrier.articulation);
      }
      for (const int a : earlier) {
        for (const int b : own) scene_.exempt.emplace_back(std::min(a, b), std::max(a, b));
      }
      earlier.insert(earlier.end(), own.begin(), own.end());
    }
  }

  MaybeError add(const BodySpec& body) {
    if (holders_.contains(body.name))
      return Error{"name", "is taken by the world, the ground or a car"};
    if (auto error = check_pose(body.pose)) return error;
    if (body.shapes.empty() && (!body.fixed || (body.look.empty() && body.art == nullptr))) {
      return Error{"shapes", "a body needs at least one, unless it is fixed and has a look"};
    }
    if (body.path) return add_timed_body(body);
    return body.fixed ? add_fixed_body(body) : add_moving_body(body);
  }

  MaybeError add_fixed_body(const BodySpec& body) {
    if (auto error = check_material(body.material)) return error;
    const Pose pose = normalized(body.pose);
    const std::uint32_t index = add_fixed(body.name, body.material, pose);
    for (std::size_t i = 0; i < body.shapes.size(); ++i) {
      const Shape& shape = body.shapes[i];
      const std::string path = item_path("shapes", std::to_string(i));
      if (const Mesh* mesh = std::get_if<Mesh>(&shape.geometry)) {
        if (auto error = check_pose(shape.pose)) return error->within(path);
        scene_.statics.meshes.push_back(
            {*mesh, frame_of(pose * normalized(shape.pose)), index, fixed_triangles_});
        fixed_triangles_ += static_cast<std::uint32_t>(mesh->triangles().size());
        continue;
      }
      auto baked = bake_convex(shape);
      if (!baked) return baked.error().within(path);
      const Frame frame = frame_of(pose * baked->pose);
      const Bounds bounds = Solid(baked->convex, frame).bounds();
      scene_.statics.convexes.push_back({std::move(baked->convex), frame, bounds, index});
    }
    return std::nullopt;
  }

  MaybeError add_moving_body(const BodySpec& body) {
    if (auto error = first_error({check_vector("velocity", body.velocity, max_speed),
                                  check_vector("spin", body.spin, max_speed),
                                  check_range("linear_damping", body.linear_damping, 0, 1e6),
                                  check_range("angular_damping", body.angular_damping, 0, 1e6)})) {
      return error;
    }
    auto compound = make_compound_shape(body.shapes, body.material, body.mass, {}, 1);
    if (!compound) return compound.error();
    holders_[body.name] = {static_cast<int>(scene_.articulations.size())};
    Articulation& articulation = scene_.articulations.emplace_back();
    articulation.model =
        std::make_shared<Model>(complete_model({.primary = compound->mass,
                                                .colliders = std::move(compound->colliders),
                                                .linear_damping = body.linear_damping,
                                                .angular_damping = body.angular_damping}));
    articulation.movement.velocity = body.velocity;
    articulation.movement.spin = body.spin;
    articulation.place(normalized(body.pose));
    contents_.body_names.push_back(body.name);
    return std::nullopt;
  }

  MaybeError add_timed_body(const BodySpec& body) {
    Result<Model> model = timed_model(body);
    if (!model) return model.error();
    const auto index = static_cast<int>(scene_.articulations.size());
    holders_[body.name] = {.is_timed = true};
    Articulation& articulation = scene_.articulations.emplace_back();
    articulation.model = std::make_shared<Model>(*std::move(model));
    articulation.timed = true;
    articulation.refresh();
    scene_.timetable.add(index, normalized(body.pose), *body.path);
    contents_.body_names.push_back(body.name);
    return std::nullopt;
  }

  [[nodiscard]] Result<Holder> find_holder(const std::string& field,
                                           const std::string& name) const {
    const auto found = holders_.find(name);
    if (found == holders_.end()) return Error{field, "there is no body named \"" + name + "\""};
    if (found->second.is_wheel) {
      return Error{field, "\"" + name + "\" is a wheel; a joint holds a car by its chassis"};
    }
    if (found->second.is_timed) {
      return Error{field, "\"" + name + "\" follows a path, so no joint can hold it"};
    }
    return found->second;
  }

  MaybeError add(const JointSpec& joint) {
    const auto a = find_holder("a", joint.a);
    const auto b = find_holder("b", joint.b);
    if (!a) return a.error();
    if (!b) return b.error();
    if (joint.a == joint.b) return Error{"b", "joins \"" + joint.a + "\" to itself"};
    if (a->articulation == none && b->articulation == none)
      return Error{"b", "neither a nor b can move"};
    if (auto error = check_joint(joint)) return error;
    joints_.push_back(make_joint({JointEnd{a->articulation, a->pose * normalized(joint.frame_a)},
                                  JointEnd{b->articulation, b->pose * normalized(joint.frame_b)}},
                                 joint.axes, scene_.articulations));
    if (auto error = check_stretch(joint.axes, measure(joints_.back(), scene_.articulations)))
      return error;
    const ArticulationPair pair{std::min(a->articulation, b->articulation),
                                std::max(a->articulation, b->articulation)};
    if (pair.first != none) scene_.joined.push_back(pair);
    if (joint.collide) return std::nullopt;
    if (pair.first != none) scene_.exempt.push_back(pair);
    if (const auto fixed = a->statics ? a->statics : b->statics) {
      scene_.articulations[pair.second].ignored_statics.push_back(*fixed);
    }
    return std::nullopt;
  }

  Contents contents_;
  Scene& scene_ = contents_.scene;
  std::map<std::string, Holder> holders_;
  std::vector<Joint> joints_;
  std::uint32_t fixed_triangles_ = 0;
};

}  // namespace

Result<Contents> build_contents(const WorldSpec& spec) { return ContentsBuilder().build(spec); }

}  // namespace pitwall

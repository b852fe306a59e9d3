// Lists all that is fixed in a world, so that a restore can name what differs.
#include "sim/collision/triangle_mesh.hpp"
#include "sim/math/bytes.hpp"
#include "sim/math/hash.hpp"
#include "sim/math/name_order.hpp"
#include "sim/world/contents.hpp"

namespace pitwall {
namespace {

/// Bytes to hash. Each struct is taken apart by a binding, so a field added later fails to compile.
class Digest {
 public:
  template <class... Items>
  static std::uint64_t of(const Items&... items) {
    return hash_bytes(bytes_of(items...));
  }

  template <class... Items>
  static std::vector<std::uint8_t> bytes_of(const Items&... items) {
    Digest digest;
    digest.add_all(items...);
    return std::move(digest.bytes_);
  }

 private:
  template <class... Items>
  void add_all(const Items&... items) {
    (add(items), ...);
  }

  template <class Plain>
  void add(const Plain& value) {
    ByteWriter{bytes_}(value);
  }

  template <class Item>
  void add(const std::vector<Item>& items) {
    add(std::uint64_t{items.size()});
    for (const Item& item : items) add(item);
  }
  template <class Item>
  void add(const std::optional<Item>& item) {
    add_all(item.has_value(), item.value_or(Item{}));
  }

  void add(const std::string& text) {
    add(std::uint64_t{text.size()});
    for (const char letter : text) add(letter);
  }
  void add(const Box& box) { add(box.size); }
  void add(const Sphere& sphere) { add(sphere.radius); }
  void add(const Cylinder& cylinder) { add_all(cylinder.radius, cylinder.width); }
  void add(const Capsule& capsule) { add_all(capsule.radius, capsule.length); }
  void add(const Hull& hull) { add_all(hull.vertices, hull.faces); }
  void add(const Mesh& mesh) { add(TriangleMesh::of(mesh).content_hash()); }
  void add(const Shape& shape) {
    const auto& [pose, geometry] = shape;
    add_all(pose, std::uint64_t{geometry.index()});
    std::visit([this](const auto& kind) { this->add(kind); }, geometry);
  }
  void add(const Material& material) {
    const auto& [friction, restitution, rolling_resistance, density] = material;
    add_all(friction, restitution, rolling_resistance, density);
  }
  void add(const PathKey& key) {
    const auto& [time, move, turn] = key;
    add_all(time, move, turn);
  }
  void add(const ZoneCut& cut) {
    const auto& [pose, width, height] = cut;
    add_all(pose, width, height);
  }
  void add(std::monostate /*unarmed*/) {}
  void add(const Blade& blade) { add_all(blade.torque_nm, blade.top_spin_rad_s); }
  void add(const Ram& ram) { add_all(ram.stroke, ram.force_n, ram.speed_mps); }
  void add(const Launcher& gun) { add_all(gun.dart_mass, gun.dart_radius, gun.muzzle_speed_mps); }
  void add(const ElectricMotor& motor) {
    const auto& [volts, free_rpm, free_current, stall_torque, stall_current, ratio, efficiency,
                 inertia, heat_capacity, cooling] = motor;
    add_all(volts, free_rpm, free_current, stall_torque, stall_current, ratio, efficiency, inertia,
            heat_capacity, cooling);
  }
  void add(const Cells& cells) {
    const auto& [full_volts, empty_volts, capacity, resistance] = cells;
    add_all(full_volts, empty_volts, capacity, resistance);
  }
  void add(const Aero& aero) { add_all(aero.drag_area, aero.downforce_area); }
  void add(const SpringDrive& spring) { add_all(spring.target, spring.compliance, spring.damping); }
  void add(const MotorDrive& motor) { add_all(motor.velocity, motor.max_force); }
  void add(const PartJoint& joint) {
    add(joint.touches);
    for (const auto& [locked, min, max, compliance, drive] : joint.axes) {
      add(locked);
      if (locked) continue;
      add_all(min, max, compliance, std::uint64_t{drive.index()});
      std::visit([this](const auto& kind) { this->add(kind); }, drive);
    }
  }
  void add(const PartSpec& part) {
    const auto& [name, type, material, shapes, mass, chassis_mount, part_mount, impulse, speed,
                 toughness, charge, skills, weapon, look_which_no_step_reads, electric, cells,
                 drive, aero, joint, on, art_which_no_step_reads] = part;
    add_all(name, type, material, shapes, mass, chassis_mount, part_mount, impulse, speed,
            toughness, charge, skills, std::uint64_t{weapon.index()});
    std::visit([this](const auto& kind) { this->add(kind); }, weapon);
    add_all(electric, cells, drive, aero, joint, on);
  }

  std::vector<std::uint8_t> bytes_;
};

class Description {
 public:
  std::vector<ConfigField> of(const WorldSpec& spec, const Contents& contents) {
    const auto& [physics_version, gravity, substeps, iterations, policy] = spec.config;
    integer("world.physics_version", physics_version);
    integer("world.contact_normal_order_policy", policy);
    integer("world.substeps", substeps);
    integer("world.iterations", iterations);
    vector("world.gravity", gravity);
    hash("ground", spec.ground);
    integer("cars.count", spec.cars.size());
    for (std::size_t i = 0; i < spec.cars.size(); ++i) {
      add(item_path("cars", spec.cars[i].name), spec.cars[i], contents.vehicles[i].layout());
    }
    add_by_name("bodies", spec.bodies);
    add_by_name("joints", spec.joints);
    add_by_name("zones", spec.zones);
    return std::move(fields_);
  }

 private:
  template <class Integer>
  void integer(const std::string& name, Integer value) {
    fields_.push_back({name, ConfigField::Kind::integer, static_cast<std::uint64_t>(value)});
  }
  void real(const std::string& name, double value) {
    fields_.push_back({name, ConfigField::Kind::real, std::bit_cast<std::uint64_t>(value)});
  }
  template <class... Items>
  void hash(const std::string& name, const Items&... items) {
    fields_.push_back({name, ConfigField::Kind::hash, Digest::of(items...)});
  }
  void vector(const std::string& name, Vec3 value) {
    real(name + ".x", value.x);
    real(name + ".y", value.y);
    real(name + ".z", value.z);
  }
  void pose(const std::string& name, const Pose& value) {
    vector(name + ".position", value.position);
    vector(name + ".rotation", {value.rotation.x, value.rotation.y, value.rotation.z});
    real(name + ".rotation.w", value.rotation.w);
  }

  template <class Spec>
  void add_by_name(const std::string& list, const std::vector<Spec>& specs) {
    integer(list + ".count", specs.size());
    const auto order = order_by_name(list, specs);
    for (const std::size_t index : *order) add(item_path(list, specs[index].name), specs[index]);
  }

  void add(const std::string& path, const CarPlacement& placement, const CarModel& layout) {
    const std::vector<PartSpec>& parts = placement.car.parts;
    hash(path + ".name", placement.name);
    integer(path + ".motor", placement.motor);
    integer(path + ".weapon", layout.weapon ? parts[*layout.weapon].weapon.index() : 0);
    integer(path + ".hinges.count", layout.wheel_parts.size());
    for (const std::size_t index : layout.wheel_parts) {
      pose(path + "." + item_path("parts", parts[index].name) + ".chassis_mount",
           *parts[index].chassis_mount);
    }
    integer(path + ".parts.count", parts.size());
    for (const std::size_t index : layout.by_name) {
      hash(path + "." + item_path("parts", parts[index].name), parts[index]);
    }
  }

  void add(const std::string& path, const BodySpec& body) {
    hash(path + ".name", body.name);
    integer(path + ".fixed", body.fixed);
    hash(path + ".shapes", body.shapes);
    hash(path + ".material", body.material);
    if (body.fixed) return pose(path, body.pose);
    integer(path + ".path", body.path.has_value());
    if (body.path) {
      pose(path, body.pose);
      return add(path + ".path", *body.path);
    }
    real(path + ".mass", body.mass.value_or(0));
    real(path + ".linear_damping", body.linear_damping);
    real(path + ".angular_damping", body.angular_damping);
  }

  void add(const std::string& path, const BodyPath& body_path) {
    const auto& [keys, repeat, ease, phase] = body_path;
    hash(path + ".keys", keys);
    integer(path + ".repeat", repeat);
    integer(path + ".ease", ease);
    real(path + ".phase", phase);
  }

  void add(const std::string& path, const Zone& zone) {
    const auto& [name, cuts, effects] = zone;
    const auto& [push, magnet, top_speed, wind, drag, conveyor, grip, recharge, repair, out] =
        effects;
    hash(path + ".name", name);
    hash(path + ".cuts", cuts);
    vector(path + ".push", push);
    real(path + ".magnet", magnet);
    real(path + ".top_speed", top_speed);
    vector(path + ".wind", wind);
    real(path + ".drag", drag);
    vector(path + ".conveyor", conveyor);
    real(path + ".grip", grip);
    integer(path + ".recharge", recharge);
    real(path + ".repair", repair);
    integer(path + ".out", out);
  }

  void add(const std::string& path, const JointSpec& joint) {
    const auto& [name, a, b, frame_a, frame_b, collide, axes] = joint;
    hash(path + ".name", name);
    hash(path + ".a", a);
    hash(path + ".b", b);
    pose(path + ".frame_a", frame_a);
    pose(path + ".frame_b", frame_b);
    integer(path + ".collide", collide);
    for (std::size_t i = 0; i < axes.size(); ++i)
      add(path + "." + std::string(joint_axis_names[i]), axes[i]);
  }

  void add(const std::string& path, const AxisSpec& axis) {
    constexpr double no_limit = std::numeric_limits<double>::infinity();
    const auto& [locked, min, max, compliance, drive] = axis;
    integer(path + ".locked", locked);
    if (locked) return;
    real(path + ".min", min.value_or(-no_limit));
    real(path + ".max", max.value_or(no_limit));
    real(path + ".compliance", compliance);
    integer(path + ".drive", drive.index());
    if (const auto* spring = std::get_if<SpringDrive>(&drive)) {
      real(path + ".drive.target", spring->target);
      real(path + ".drive.compliance", spring->compliance);
      real(path + ".drive.damping", spring->damping);
    } else if (const auto* motor = std::get_if<MotorDrive>(&drive)) {
      real(path + ".drive.velocity", motor->velocity);
      real(path + ".drive.max_force", motor->max_force);
    }
  }

  std::vector<ConfigField> fields_;
};

}  // namespace

std::vector<std::uint8_t> part_bytes(const PartSpec& part) { return Digest::bytes_of(part); }

std::vector<ConfigField> describe_world(const WorldSpec& spec, const Contents& contents) {
  return Description().of(spec, contents);
}

}  // namespace pitwall

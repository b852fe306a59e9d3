#include <content_generated.h>

#include <algorithm>
#include <cmath>

#include "pitwall/protocol/content.hpp"
#include "protocol/art_codec.hpp"
#include "protocol/content_format.hpp"
#include "protocol/flat.hpp"

namespace pitwall {
namespace {

class Unbaker {
 public:
  Unbaker(ByteView baked, const ArtLimits& limits) : in_(baked), art_(in_, limits) {}

  template <class Spec, class Table>
  Result<Spec> unbake(const std::string& kind) {
    const auto* root = in_.root<wire::Baked>(wire::BakedIdentifier());
    if (root != nullptr && root->format_version() != content_format_version) {
      return Error{"format_version",
                   "the baked " + kind + " has " + std::to_string(root->format_version()) +
                       ", this build reads " + std::to_string(content_format_version)};
    }
    const Table* table = root != nullptr ? root->body_as<Table>() : nullptr;
    if (table == nullptr) return Error{"", "not a baked " + kind};
    art_.read_images(table->images());
    Spec spec = read(*table);
    if (art_.error()) return *art_.error();
    if (mesh_error_) return mesh_error_->within("mesh");
    if (!in_.ok()) return Error{"", "the baked " + kind + " holds a value that is out of range"};
    return spec;
  }

 private:
  template <class Table>
  auto list(const flatbuffers::Vector<flat::Offset<Table>>* tables) {
    return in_.tables(tables, [this](const Table& table) { return this->read(table); });
  }

  double finite(double value) {
    in_.require(std::isfinite(value));
    return value;
  }
  std::optional<double> finite(std::optional<double> value) {
    if (value) finite(*value);
    return value;
  }

  Vec3 read(const wire::Vec3& v) { return {finite(v.x()), finite(v.y()), finite(v.z())}; }
  Pose read(const wire::Pose& pose) {
    const wire::Quat& q = pose.rotation();
    return {read(pose.position()), {finite(q.x()), finite(q.y()), finite(q.z()), finite(q.w())}};
  }
  Material read(const wire::Material& m) {
    return {finite(m.friction()), finite(m.restitution()), finite(m.rolling_resistance()),
            finite(m.density())};
  }
  std::vector<Vec3> points(const flatbuffers::Vector<const wire::Vec3*>* vertices) {
    return in_.structs(vertices, [this](const wire::Vec3& v) { return read(v); });
  }

  Hull read(const wire::Hull& baked) {
    Hull hull{points(baked.vertices()), in_.tables(baked.faces(), [this](const wire::Face& face) {
                return in_.numbers(face.corners());
              })};
    for (const auto& face : hull.faces) {
      for (const std::uint32_t corner : face) in_.require(corner < hull.vertices.size());
    }
    return hull;
  }

  std::optional<Mesh> read(const wire::Mesh& baked) {
    const std::vector<Vec3> vertices = points(baked.vertices());
    const auto triangles = in_.structs(baked.triangles(), [](const wire::Triangle& t) {
      return Mesh::Triangle{t.a(), t.b(), t.c()};
    });
    if (!in_.ok() || mesh_error_) return std::nullopt;
    Result<Mesh> mesh = Mesh::build(vertices, triangles);
    if (mesh) return *std::move(mesh);
    mesh_error_ = mesh.error();
    return std::nullopt;
  }

  Shape read(const wire::Shape& baked) {
    Shape shape{read(*baked.pose())};
    if (const auto* box = baked.geometry_as_Box()) {
      shape.geometry = Box{read(*box->size())};
    } else if (const auto* sphere = baked.geometry_as_Sphere()) {
      shape.geometry = Sphere{finite(sphere->radius())};
    } else if (const auto* cylinder = baked.geometry_as_Cylinder()) {
      shape.geometry = Cylinder{finite(cylinder->radius()), finite(cylinder->width())};
    } else if (const auto* capsule = baked.geometry_as_Capsule()) {
      shape.geometry = Capsule{finite(capsule->radius()), finite(capsule->length())};
    } else if (const auto* hull = baked.geometry_as_Hull()) {
      shape.geometry = read(*hull);
    } else if (const auto* mesh = baked.geometry_as_Mesh()) {
      if (std::optional<Mesh> built = read(*mesh)) shape.geometry = *std::move(built);
    } else {
      in_.require(false);
    }
    return shape;
  }

  Weapon read_weapon(const wire::Part& baked) {
    if (const auto* blade = baked.weapon_as_Blade()) {
      return Blade{finite(blade->torque_nm()), finite(blade->top_spin_rad_s())};
    }
    if (const auto* ram = baked.weapon_as_Ram()) {
      return Ram{finite(ram->stroke()), finite(ram->force_n()), finite(ram->speed_mps())};
    }
    if (const auto* gun = baked.weapon_as_Launcher()) {
      return Launcher{finite(gun->dart_mass()), finite(gun->dart_radius()),
                      finite(gun->muzzle_speed_mps())};
    }
    in_.require(baked.weapon_type() == wire::Weapon::NONE);
    return {};
  }

  /// Of a member that may be left out.
  template <class Member>
  auto read_if(const Member* baked) {
    return baked != nullptr ? std::optional(read(*baked)) : std::nullopt;
  }

  ElectricMotor read(const wire::ElectricMotor& m) {
    return {finite(m.volts()),           finite(m.free_rpm()),        finite(m.free_current_a()),
            finite(m.stall_torque_nm()), finite(m.stall_current_a()), finite(m.gear_ratio()),
            finite(m.gear_efficiency()), finite(m.rotor_inertia()),   finite(m.heat_capacity_j_k()),
            finite(m.cooling_w_k())};
  }
  Cells read(const wire::Cells& c) {
    return {finite(c.full_volts()), finite(c.empty_volts()), finite(c.capacity_mah()),
            finite(c.resistance_ohm())};
  }
  Aero read(const wire::Aero& a) { return {finite(a.drag_area()), finite(a.downforce_area())}; }
  PartJoint read(const wire::PartJoint& baked) { return {read_axes(baked), baked.touches()}; }

  template <class Joint>
  std::array<AxisSpec, 6> read_axes(const Joint& baked) {
    std::array<AxisSpec, 6> six;
    const std::vector<AxisSpec> axes = list(baked.axes());
    in_.require(axes.size() == six.size());
    if (in_.ok()) std::ranges::copy(axes, six.begin());
    return six;
  }

  PartSpec read(const wire::Part& baked) {
    PartSpec part{.name = in_.text(baked.name()),
                  .type = in_.choice<PartType>(baked.type()),
                  .material = read(*baked.material()),
                  .shapes = list(baked.shapes()),
                  .mass = finite(baked.mass()),
                  .part_mount = read(*baked.part_mount()),
                  .drive_impulse_ns = finite(baked.drive_impulse_ns()),
                  .surface_top_speed_mps = finite(baked.surface_top_speed_mps()),
                  .toughness_j = finite(baked.toughness_j()),
                  .charge = baked.charge(),
                  .skills = baked.skills(),
                  .weapon = read_weapon(baked),
                  .look = list(baked.look()),
                  .electric = read_if(baked.electric()),
                  .cells = read_if(baked.cells()),
                  .aero = read_if(baked.aero()),
                  .joint = read_if(baked.joint()),
                  .art = art_.read(baked.art())};
    if (baked.drive()) part.drive = in_.choice<TireDrive>(*baked.drive());
    if (baked.on() != nullptr) part.on = in_.text(baked.on());
    if (baked.chassis_mount() != nullptr) part.chassis_mount = read(*baked.chassis_mount());
    return part;
  }

  CarSpec read(const wire::Car& baked) { return {in_.text(baked.name()), list(baked.parts())}; }

  BodyPath read(const wire::Path& baked) {
    const auto read_key = [this](const wire::PathKey& key) {
      return PathKey{finite(key.time()), read(key.move()), read(key.turn())};
    };
    in_.require(baked.repeat() <= wire::Repeat::once);
    return {in_.structs(baked.keys(), read_key), static_cast<Repeat>(baked.repeat()), baked.ease(),
            finite(baked.phase())};
  }

  BodySpec read(const wire::Body& baked) {
    return {.name = in_.text(baked.name()),
            .pose = read(*baked.pose()),
            .shapes = list(baked.shapes()),
            .material = read(*baked.material()),
            .fixed = baked.fixed(),
            .mass = finite(baked.mass()),
            .velocity = read(*baked.velocity()),
            .spin = read(*baked.spin()),
            .linear_damping = finite(baked.linear_damping()),
            .angular_damping = finite(baked.angular_damping()),
            .path = baked.path() != nullptr ? std::optional(read(*baked.path())) : std::nullopt,
            .look = list(baked.look()),
            .art = art_.read(baked.art())};
  }

  AxisSpec read(const wire::Axis& baked) {
    AxisSpec axis{baked.locked(), finite(baked.min()), finite(baked.max()),
                  finite(baked.compliance())};
    if (const auto* spring = baked.drive_as_SpringDrive()) {
      axis.drive = SpringDrive{finite(spring->target()), finite(spring->compliance()),
                               finite(spring->damping())};
    } else if (const auto* motor = baked.drive_as_MotorDrive()) {
      axis.drive = MotorDrive{finite(motor->velocity()), finite(motor->max_force())};
    } else {
      in_.require(baked.drive_type() == wire::Drive::NONE);
    }
    return axis;
  }

  JointSpec read(const wire::Joint& baked) {
    return {in_.text(baked.name()), in_.text(baked.a()),    in_.text(baked.b()),
            read(*baked.frame_a()), read(*baked.frame_b()), baked.collide(),
            read_axes(baked)};
  }

  RoutePoint read(const wire::RoutePoint& baked) {
    return {read(*baked.position()),
            finite(baked.width()),
            finite(baked.bank()),
            finite(baked.wall_height()),
            read(*baked.surface()),
            read(*baked.wall()),
            baked.up() != nullptr ? std::optional(read(*baked.up())) : std::nullopt,
            baked.gap().value_or(false),
            baked.forward() != nullptr ? std::optional(read(*baked.forward())) : std::nullopt};
  }

  LaneSpec read(const wire::Lane& baked) {
    return {baked.route(), baked.point(), finite(baked.ahead())};
  }
  std::vector<RoutePoint> read(const wire::LaneRoute& baked) { return list(baked.points()); }

  BranchSpec read(const wire::Branch& baked) {
    return {in_.text(baked.name()), baked.from(), baked.to(), list(baked.route())};
  }

  RouteMark read(const wire::RouteMark& baked) { return {baked.point(), finite(baked.distance())}; }

  ZoneSpec read(const wire::Zone& baked) {
    ZoneSpec zone{
        .name = in_.text(baked.name()),
        .effects = {read(*baked.push()), finite(baked.magnet()), finite(baked.top_speed()),
                    read(*baked.wind()), finite(baked.drag()), read(*baked.conveyor()),
                    finite(baked.grip()), baked.recharge(), finite(baked.repair()), baked.out()}};
    if (const auto* box = baked.place_as_ZoneBox()) {
      zone.place = ZoneBox{read(*box->pose()), read(*box->size())};
    } else if (const auto* stretch = baked.place_as_RouteStretch()) {
      zone.place = RouteStretch{in_.text(stretch->branch()), read(*stretch->from()),
                                read_if(stretch->to()),      finite(stretch->left()),
                                finite(stretch->right()),    finite(stretch->height())};
    } else {
      in_.require(false);
    }
    return zone;
  }

  TrackSpec read(const wire::Track& baked) {
    return {.name = in_.text(baked.name()),
            .closed = baked.closed(),
            .road = baked.road(),
            .route = list(baked.route()),
            .bodies = list(baked.bodies()),
            .joints = list(baked.joints()),
            .zones = list(baked.zones()),
            .gravity = read_if(baked.gravity()),
            .branches = list(baked.branches()),
            .checkpoints = points(baked.checkpoints()),
            .grid = points(baked.grid()),
            .respawns = points(baked.respawns()),
            .lanes = list(baked.lanes()),
            .lane_routes = list(baked.lane_routes())};
  }

  flat::Unpacker in_;
  ArtUnbaker art_;
  MaybeError mesh_error_;
};

}  // namespace

Result<CarSpec> unbake_car(ByteView baked) {
  return Unbaker(baked, car_art_limits).unbake<CarSpec, wire::Car>("car");
}

Result<TrackSpec> unbake_track(ByteView baked) {
  return Unbaker(baked, track_art_limits).unbake<TrackSpec, wire::Track>("track");
}

}  // namespace pitwall

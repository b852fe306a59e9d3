// Offsets are named before they are passed: the order in which arguments are evaluated differs
// between compilers, and would change the bytes and so the content's hash.
#include <content_generated.h>

#include "pitwall/protocol/content.hpp"
#include "protocol/art_codec.hpp"
#include "protocol/content_format.hpp"
#include "protocol/flat.hpp"

namespace pitwall {
namespace {

using flat::Offset;

class Baker {
 public:
  template <class Spec>
  Content bake(const Spec& spec) {
    const auto [type, body] = member<wire::BakedBodyTraits>(table(spec));
    wire::FinishBakedBuffer(out_, wire::CreateBaked(out_, content_format_version, type, body));
    return Content(out_.bytes());
  }

 private:
  template <template <class> class Traits, class Table>
  static auto member(Offset<Table> offset) {
    // A copy, because the generated member has no definition for a reference to bind to.
    const auto kind = Traits<Table>::enum_value;
    return std::pair(kind, offset.Union());
  }

  template <class Items>
  auto tables(const Items& items);

  static wire::Vec3 vec3(Vec3 v) { return {v.x, v.y, v.z}; }
  static wire::Pose pose(const Pose& p) {
    return {vec3(p.position), {p.rotation.x, p.rotation.y, p.rotation.z, p.rotation.w}};
  }
  static wire::Material material(const Material& m) {
    return {m.friction, m.restitution, m.rolling_resistance, m.density};
  }

  Offset<wire::Box> table(const Box& box) {
    const wire::Vec3 size = vec3(box.size);
    return wire::CreateBox(out_, &size);
  }
  Offset<wire::Sphere> table(const Sphere& s) { return wire::CreateSphere(out_, s.radius); }
  Offset<wire::Cylinder> table(const Cylinder& c) {
    return wire::CreateCylinder(out_, c.radius, c.width);
  }
  Offset<wire::Capsule> table(const Capsule& c) {
    return wire::CreateCapsule(out_, c.radius, c.length);
  }
  std::pair<wire::Weapon, Offset<void>> weapon(const Weapon& spec);
  Offset<wire::Hull> table(const Hull& hull);
  Offset<wire::Mesh> table(const Mesh& mesh);
  Offset<wire::Shape> table(const Shape& shape);
  Offset<wire::Part> table(const PartSpec& part);
  Offset<wire::PartJoint> table(const PartJoint& joint);
  Offset<wire::Car> table(const CarSpec& car);
  Offset<wire::Body> table(const BodySpec& body);
  Offset<wire::Path> table(const BodyPath& path);
  Offset<wire::Axis> table(const AxisSpec& axis);
  Offset<wire::Joint> table(const JointSpec& joint);
  Offset<wire::RoutePoint> table(const RoutePoint& point);
  Offset<wire::Branch> table(const BranchSpec& branch);
  Offset<wire::Lane> table(const LaneSpec& lane);
  Offset<wire::LaneRoute> table(const std::vector<RoutePoint>& points);
  Offset<wire::ZoneBox> table(const ZoneBox& box);
  Offset<wire::RouteStretch> table(const RouteStretch& stretch);
  Offset<wire::Zone> table(const ZoneSpec& zone);
  Offset<wire::Track> table(const TrackSpec& track);

  flat::Builder out_;
  ArtBaker art_{out_};
};

template <class Items>
auto Baker::tables(const Items& items) {
  return out_.tables(items, [this](const auto& item) { return this->table(item); });
}

Offset<wire::Hull> Baker::table(const Hull& hull) {
  const auto vertices = out_.structs(hull.vertices, vec3);
  const auto faces = out_.tables(hull.faces, [this](const std::vector<std::uint32_t>& corners) {
    return wire::CreateFace(out_, out_.CreateVector(corners));
  });
  return wire::CreateHull(out_, vertices, faces);
}

Offset<wire::Mesh> Baker::table(const Mesh& mesh) {
  const auto vertices = out_.structs(mesh.vertices(), vec3);
  const auto triangles = out_.structs(
      mesh.triangles(), [](const Mesh::Triangle& t) { return wire::Triangle(t[0], t[1], t[2]); });
  return wire::CreateMesh(out_, vertices, triangles);
}

Offset<wire::Shape> Baker::table(const Shape& shape) {
  const auto [type, geometry] = std::visit(
      [this](const auto& each) { return member<wire::GeometryTraits>(this->table(each)); },
      shape.geometry);
  const wire::Pose where = pose(shape.pose);
  return wire::CreateShape(out_, &where, type, geometry);
}

std::pair<wire::Weapon, Offset<void>> Baker::weapon(const Weapon& spec) {
  if (const auto* blade = std::get_if<Blade>(&spec)) {
    return member<wire::WeaponTraits>(
        wire::CreateBlade(out_, blade->torque_nm, blade->top_spin_rad_s));
  }
  if (const auto* ram = std::get_if<Ram>(&spec)) {
    return member<wire::WeaponTraits>(
        wire::CreateRam(out_, ram->stroke, ram->force_n, ram->speed_mps));
  }
  if (const auto* gun = std::get_if<Launcher>(&spec)) {
    return member<wire::WeaponTraits>(
        wire::CreateLauncher(out_, gun->dart_mass, gun->dart_radius, gun->muzzle_speed_mps));
  }
  return {wire::Weapon::NONE, {}};
}

Offset<wire::Part> Baker::table(const PartSpec& part) {
  const auto name = out_.CreateString(part.name);
  const auto shapes = tables(part.shapes);
  const auto [weapon_type, weapon_table] = weapon(part.weapon);
  const auto look = part.look.empty() ? decltype(shapes)() : tables(part.look);
  const wire::Material made_of = material(part.material);
  const wire::Pose chassis_mount = pose(part.chassis_mount.value_or(Pose{}));
  const wire::Pose part_mount = pose(part.part_mount);
  const auto joint = part.joint ? table(*part.joint) : 0;
  const auto on = part.on ? out_.CreateString(*part.on) : 0;
  const ElectricMotor m = part.electric.value_or(ElectricMotor{});
  const wire::ElectricMotor electric(m.volts, m.free_rpm, m.free_current_a, m.stall_torque_nm,
                                     m.stall_current_a, m.gear_ratio, m.gear_efficiency,
                                     m.rotor_inertia, m.heat_capacity_j_k, m.cooling_w_k);
  const Cells c = part.cells.value_or(Cells{});
  const wire::Cells cells(c.full_volts, c.empty_volts, c.capacity_mah, c.resistance_ohm);
  const Aero air = part.aero.value_or(Aero{});
  const wire::Aero aero(air.drag_area, air.downforce_area);
  flatbuffers::Optional<wire::TireDrive> drive;
  if (part.drive) drive = static_cast<wire::TireDrive>(*part.drive);
  const auto art = art_.surfaces(part.art.get());
  return wire::CreatePart(out_, name, static_cast<wire::PartType>(part.type), &made_of, shapes,
                          part.mass, part.chassis_mount ? &chassis_mount : nullptr, &part_mount,
                          part.drive_impulse_ns, part.surface_top_speed_mps, part.toughness_j,
                          part.charge, part.skills, weapon_type, weapon_table, look,
                          part.electric ? &electric : nullptr, part.cells ? &cells : nullptr, drive,
                          part.aero ? &aero : nullptr, joint, on, art);
}

Offset<wire::PartJoint> Baker::table(const PartJoint& joint) {
  return wire::CreatePartJoint(out_, tables(joint.axes), joint.touches);
}

Offset<wire::Car> Baker::table(const CarSpec& car) {
  const auto name = out_.CreateString(car.name);
  const auto parts = tables(car.parts);
  return wire::CreateCar(out_, name, parts, art_.images());
}

Offset<wire::Body> Baker::table(const BodySpec& body) {
  const auto name = out_.CreateString(body.name);
  const auto shapes = tables(body.shapes);
  const wire::Pose where = pose(body.pose);
  const wire::Material made_of = material(body.material);
  const wire::Vec3 velocity = vec3(body.velocity);
  const wire::Vec3 spin = vec3(body.spin);
  const Offset<wire::Path> path = body.path ? table(*body.path) : 0;
  const auto look = body.look.empty() ? decltype(shapes)() : tables(body.look);
  const auto art = art_.surfaces(body.art.get());
  return wire::CreateBody(out_, name, &where, shapes, &made_of, body.fixed, body.mass, &velocity,
                          &spin, body.linear_damping, body.angular_damping, path, look, art);
}

Offset<wire::Path> Baker::table(const BodyPath& path) {
  std::vector<wire::PathKey> keys;
  keys.reserve(path.keys.size());
  for (const PathKey& key : path.keys) keys.emplace_back(key.time, vec3(key.move), vec3(key.turn));
  return wire::CreatePath(out_, out_.CreateVectorOfStructs(keys),
                          static_cast<wire::Repeat>(path.repeat), path.ease, path.phase);
}

Offset<wire::Axis> Baker::table(const AxisSpec& axis) {
  std::pair drive(wire::Drive::NONE, Offset<void>());
  if (const auto* spring = std::get_if<SpringDrive>(&axis.drive)) {
    drive = member<wire::DriveTraits>(
        wire::CreateSpringDrive(out_, spring->target, spring->compliance, spring->damping));
  } else if (const auto* motor = std::get_if<MotorDrive>(&axis.drive)) {
    drive =
        member<wire::DriveTraits>(wire::CreateMotorDrive(out_, motor->velocity, motor->max_force));
  }
  return wire::CreateAxis(out_, axis.locked, axis.min, axis.max, axis.compliance, drive.first,
                          drive.second);
}

Offset<wire::Joint> Baker::table(const JointSpec& joint) {
  const auto name = out_.CreateString(joint.name);
  const auto a = out_.CreateString(joint.a);
  const auto b = out_.CreateString(joint.b);
  const wire::Pose frame_a = pose(joint.frame_a);
  const wire::Pose frame_b = pose(joint.frame_b);
  return wire::CreateJoint(out_, name, a, b, &frame_a, &frame_b, joint.collide, tables(joint.axes));
}

Offset<wire::RoutePoint> Baker::table(const RoutePoint& point) {
  const wire::Vec3 position = vec3(point.position);
  const wire::Material surface = material(point.surface);
  const wire::Material wall = material(point.wall);
  const wire::Vec3 up = vec3(point.up.value_or(Vec3{}));
  const wire::Vec3 forward = vec3(point.forward.value_or(Vec3{}));
  return wire::CreateRoutePoint(
      out_, &position, point.width, point.bank, point.wall_height, &surface, &wall,
      point.up ? &up : nullptr,
      point.gap ? flatbuffers::Optional<bool>(true) : flatbuffers::nullopt,
      point.forward ? &forward : nullptr);
}

Offset<wire::Lane> Baker::table(const LaneSpec& lane) {
  return wire::CreateLane(out_, lane.route, lane.point, lane.ahead);
}

Offset<wire::LaneRoute> Baker::table(const std::vector<RoutePoint>& points) {
  return wire::CreateLaneRoute(out_, tables(points));
}

Offset<wire::Branch> Baker::table(const BranchSpec& branch) {
  const auto name = out_.CreateString(branch.name);
  return wire::CreateBranch(out_, name, branch.from, branch.to, tables(branch.route));
}

Offset<wire::ZoneBox> Baker::table(const ZoneBox& box) {
  const wire::Pose where = pose(box.pose);
  const wire::Vec3 size = vec3(box.size);
  return wire::CreateZoneBox(out_, &where, &size);
}

Offset<wire::RouteStretch> Baker::table(const RouteStretch& stretch) {
  const auto mark = [](RouteMark at) { return wire::RouteMark(at.point, at.distance); };
  const wire::RouteMark from = mark(stretch.from);
  const wire::RouteMark to = mark(stretch.to.value_or(RouteMark{}));
  return wire::CreateRouteStretch(out_, out_.CreateString(stretch.branch), &from,
                                  stretch.to ? &to : nullptr, stretch.left, stretch.right,
                                  stretch.height);
}

Offset<wire::Zone> Baker::table(const ZoneSpec& zone) {
  const auto name = out_.CreateString(zone.name);
  const auto [type, place] = std::visit(
      [this](const auto& each) { return member<wire::ZonePlaceTraits>(this->table(each)); },
      zone.place);
  const ZoneEffects& does = zone.effects;
  const wire::Vec3 push = vec3(does.push);
  const wire::Vec3 wind = vec3(does.wind);
  const wire::Vec3 conveyor = vec3(does.conveyor);
  return wire::CreateZone(out_, name, type, place, &push, does.magnet, does.top_speed, &wind,
                          does.drag, &conveyor, does.grip, does.recharge, does.repair, does.out);
}

Offset<wire::Track> Baker::table(const TrackSpec& track) {
  const auto name = out_.CreateString(track.name);
  const auto route = tables(track.route);
  const auto bodies = tables(track.bodies);
  const auto joints = tables(track.joints);
  // What a track does not use is left out, so that its bytes and its hash stay as they were.
  const auto zones = track.zones.empty() ? 0 : tables(track.zones);
  const wire::Vec3 gravity = vec3(track.gravity.value_or(Vec3{}));
  const auto branches = track.branches.empty() ? 0 : tables(track.branches);
  const auto places = [this](const std::vector<Vec3>& all) {
    return all.empty() ? 0 : out_.structs(all, vec3);
  };
  const auto checkpoints = places(track.checkpoints);
  const auto grid = places(track.grid);
  const auto respawns = places(track.respawns);
  const auto lanes = track.lanes.empty() ? 0 : tables(track.lanes);
  const auto lane_routes = track.lane_routes.empty() ? 0 : tables(track.lane_routes);
  return wire::CreateTrack(out_, name, track.closed, track.road, route, bodies, joints, zones,
                           track.gravity ? &gravity : nullptr, branches, checkpoints, grid,
                           respawns, lanes, lane_routes, art_.images());
}

}  // namespace

Content bake_car(const CarSpec& car) { return Baker().bake(car); }
Content bake_track(const TrackSpec& track) { return Baker().bake(track); }

}  // namespace pitwall

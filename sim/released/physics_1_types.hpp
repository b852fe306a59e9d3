#pragma once

#include <v1/pitwall/sim/lab.hpp>
#include <v1/sim/race/route.hpp>

#include <concepts>
#include <tuple>

#include "sim/engine.hpp"

// Copies plain structs between the tree's types and physics 1's, in either direction, with the
// same bits. A spec that uses a member which the tree gained later is refused in
// physics_1_refusals.cpp.
namespace pitwall::physics_1 {

namespace v1 = pitwall_v1;

template <class Type, class Ours, class Theirs>
concept Either = std::same_as<std::remove_const_t<Type>, Ours> ||
                 std::same_as<std::remove_const_t<Type>, Theirs>;

/// Lists the members that the two types of this name share, as members of `it`.
#define PITWALL_SHARED(Type, ...) \
  auto members(Either<Type, v1::Type> auto& it) { return std::tie(__VA_ARGS__); }

PITWALL_SHARED(Error, it.field, it.cause)
PITWALL_SHARED(Vec3, it.x, it.y, it.z)
PITWALL_SHARED(Quat, it.x, it.y, it.z, it.w)
PITWALL_SHARED(Pose, it.position, it.rotation)

PITWALL_SHARED(Material, it.friction, it.restitution, it.rolling_resistance, it.density)
PITWALL_SHARED(Box, it.size)
PITWALL_SHARED(Sphere, it.radius)
PITWALL_SHARED(Cylinder, it.radius, it.width)
PITWALL_SHARED(Capsule, it.radius, it.length)
PITWALL_SHARED(Hull, it.vertices, it.faces)
PITWALL_SHARED(Shape, it.pose, it.geometry)

PITWALL_SHARED(Blade, it.torque_nm, it.top_spin_rad_s)
PITWALL_SHARED(Ram, it.stroke, it.force_n, it.speed_mps)
PITWALL_SHARED(Launcher, it.dart_mass, it.dart_radius, it.muzzle_speed_mps)
PITWALL_SHARED(PartSpec, it.name, it.type, it.material, it.shapes, it.mass, it.chassis_mount,
               it.part_mount, it.drive_impulse_ns, it.surface_top_speed_mps, it.toughness_j,
               it.charge, it.skills, it.weapon, it.look)
PITWALL_SHARED(CarSpec, it.name, it.parts)

PITWALL_SHARED(BodySpec, it.name, it.pose, it.shapes, it.material, it.fixed, it.mass, it.velocity,
               it.spin, it.linear_damping, it.angular_damping)
PITWALL_SHARED(SpringDrive, it.target, it.compliance, it.damping)
PITWALL_SHARED(MotorDrive, it.velocity, it.max_force)
PITWALL_SHARED(AxisSpec, it.locked, it.min, it.max, it.compliance, it.drive)
PITWALL_SHARED(JointSpec, it.name, it.a, it.b, it.frame_a, it.frame_b, it.collide, it.axes)
PITWALL_SHARED(RoutePoint, it.position, it.width, it.bank, it.wall_height, it.surface, it.wall)
PITWALL_SHARED(TrackSpec, it.name, it.closed, it.road, it.route, it.bodies, it.joints)

PITWALL_SHARED(WorldConfig, it.physics_version, it.gravity, it.substeps, it.iterations,
               it.contact_normal_order_policy)
PITWALL_SHARED(CarPlacement, it.name, it.car, it.pose, it.velocity, it.motor, it.broken)
PITWALL_SHARED(WorldSpec, it.config, it.ground, it.cars, it.bodies, it.joints)
PITWALL_SHARED(SceneInput, it.car, it.skill, it.frame, it.until)
PITWALL_SHARED(SceneSpec, it.frames, it.every, it.world, it.track, it.inputs)
PITWALL_SHARED(RaceSetup, it.physics_version, it.track, it.cars, it.seed, it.laps, it.rounds)

PITWALL_SHARED(Workers, it.count, it.run)
PITWALL_SHARED(Input, it.seat, it.action, it.skill)
PITWALL_SHARED(SkillState, it.charge, it.held)
PITWALL_SHARED(RaceEvent, it.seat, it.kind, it.by, it.part, it.damage_j)
PITWALL_SHARED(Standing, it.seat, it.rank, it.status, it.time_s, it.laps, it.progress, it.respawns,
               it.points, it.damage_dealt_j, it.round_ranks)
PITWALL_SHARED(BodyState, it.name, it.mass, it.pose, it.centre_of_mass, it.velocity, it.spin,
               it.kinetic_energy)
PITWALL_SHARED(ContactSide, it.body, it.car, it.part, it.dart)
PITWALL_SHARED(ContactPoint, it.position, it.depth, it.force)
PITWALL_SHARED(Contact, it.a, it.b, it.normal, it.points)
PITWALL_SHARED(Blow, it.a, it.b, it.energy)

PITWALL_SHARED(PinnedConstant, it.name, it.value, it.meaning)
PITWALL_SHARED(OfferedConstant, it.name, it.value)
PITWALL_SHARED(StateLegend::Field, it.name, it.kind, it.width, it.count)
PITWALL_SHARED(StateLegend::Owner, it.name, it.is_body, it.fields)
PITWALL_SHARED(StateLegend, it.fields, it.owners)
PITWALL_SHARED(Snapshot, it.physics_version, it.constants, it.config, it.state, it.legend)

#undef PITWALL_SHARED

auto members(Either<TrackGeometry::Section, v1::Section> auto& it) {
  return std::tie(it.centre, it.right, it.up, it.width, it.wall_height, it.distance, it.point);
}

// An enumeration crosses by its number, so a value put into the middle of one must not compile.
template <auto Ours, auto Theirs>
inline constexpr bool same_number = static_cast<int>(Ours) == static_cast<int>(Theirs);
static_assert(same_number<Action::quit, v1::Action::quit>);
static_assert(same_number<Effect::not_held, v1::Effect::not_held>);
static_assert(same_number<PartType::weapon, v1::PartType::weapon>);
static_assert(same_number<RaceEvent::Kind::stuck, v1::RaceEvent::Kind::stuck>);
static_assert(same_number<RacerStatus::quit, v1::RacerStatus::quit>);
static_assert(same_number<Simd::best, v1::Simd::best>);
static_assert(same_number<Skill::weapon, v1::Skill::weapon>);
static_assert(same_number<StateLegend::Field::Kind::real, v1::StateLegend::Field::Kind::real>);

// A stored race reaches physics 1 through the tree's specs, so they must hold all that it took.
static_assert(Mesh::max_triangles >= v1::Mesh::max_triangles);
static_assert(frames_per_second == v1::frames_per_second);

class Converter {
 public:
  /// Only a mesh can fail, since each side builds its own.
  MaybeError error;

  template <class From, class To>
  void copy(const From& from, To& to) {
    if constexpr (std::same_as<From, To>) {
      to = from;
    } else if constexpr (std::is_enum_v<From>) {
      to = static_cast<To>(from);
    } else {
      copy_parts(from, to);
    }
  }

 private:
  template <class From, class To>
  void copy_parts(const From& from, To& to) {
    const auto sources = members(from);
    const auto targets = members(to);
    [&]<std::size_t... Index>(std::index_sequence<Index...>) {
      (copy(std::get<Index>(sources), std::get<Index>(targets)), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(sources)>>());
  }

  template <class From, class To>
  void copy_parts(const std::span<From>& from, std::vector<To>& to) {
    to.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) copy(from[i], to[i]);
  }

  template <class From, class To>
  void copy_parts(const std::vector<From>& from, std::vector<To>& to) {
    copy_parts(std::span(from), to);
  }

  template <class From, class To, std::size_t Size>
  void copy_parts(const std::array<From, Size>& from, std::array<To, Size>& to) {
    for (std::size_t i = 0; i < Size; ++i) copy(from[i], to[i]);
  }

  template <class From, class To>
  void copy_parts(const std::optional<From>& from, std::optional<To>& to) {
    to.reset();
    if (from) copy(*from, to.emplace());
  }

  template <class... From, class... To>
  void copy_parts(const std::variant<From...>& from, std::variant<To...>& to) {
    (copy_alternative<To>(std::get_if<From>(&from), to), ...);
  }

  template <class To, class From, class Variant>
  void copy_alternative(const From* from, Variant& to) {
    if (from == nullptr) return;
    if constexpr (Either<To, Mesh, v1::Mesh>) {
      std::vector<std::conditional_t<std::same_as<To, Mesh>, Vec3, v1::Vec3>> vertices;
      copy(from->vertices(), vertices);
      auto mesh = To::build(vertices, from->triangles());
      if (mesh) {
        to = *std::move(mesh);
      } else {
        error = Error{mesh.error().field, mesh.error().cause}.within("mesh");
      }
    } else {
      copy(*from, to.template emplace<To>());
    }
  }
};

/// For a value that holds no mesh.
template <class To, class From>
To convert(const From& from) {
  To to{};
  Converter().copy(from, to);
  return to;
}

template <class To, class From>
Result<To> convert_spec(const From& from) {
  To to{};
  Converter converter;
  converter.copy(from, to);
  if (converter.error) return *converter.error;
  return to;
}

}  // namespace pitwall::physics_1

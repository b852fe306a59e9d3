#include <array>

#include <fmt/core.h>

#include "server/content/readers.hpp"

namespace pitwall {
namespace {

BodyPath read_body_path(const Field& field) {
  field.allow_keys({"keys", "repeat", "ease", "phase"});
  BodyPath path;
  for (const Field& item : field["keys"].items()) {
    item.allow_keys({"time", "move", "turn_deg"});
    // What a key leaves out stays as it was, so a key with only a time is a pause.
    PathKey key = path.keys.empty() ? PathKey{} : path.keys.back();
    key.time = item["time"].positive();
    item.read_into("move", key.move, &Field::vector);
    if (const auto turn = item.find("turn_deg")) key.turn = turn->vector() * radians(1);
    path.keys.push_back(key);
  }
  constexpr std::array<std::string_view, 3> repeats{"loop", "reverse", "once"};
  if (const auto repeat = field.find("repeat")) {
    path.repeat = static_cast<Repeat>(repeat->one_of(repeats));
  }
  field.read_into("ease", path.ease, &Field::flag);
  field.read_into("phase", path.phase, &Field::number);
  return path;
}

BodySpec read_body(const Field& field) {
  field.allow_keys({"name", "position", "rotation", "shapes", "material", "mass", "fixed",
                    "velocity", "spin", "linear_damping", "angular_damping", "path", "look"});
  BodySpec body{.name = field["name"].name(), .pose = read_pose_keys(field)};
  field.read_into("fixed", body.fixed, &Field::flag);
  const Motion motion = body.fixed ? Motion::fixed : Motion::moving;
  if (field.has("shapes") || !field.has("look")) body.shapes = read_shapes(field["shapes"], motion);
  read_look(field, motion, body.look, body.art);
  field.read_into("material", body.material, read_material);
  field.read_into("mass", body.mass, &Field::positive);
  field.read_into("velocity", body.velocity, &Field::vector);
  field.read_into("spin", body.spin, &Field::vector);
  field.read_into("linear_damping", body.linear_damping, &Field::not_negative);
  field.read_into("angular_damping", body.angular_damping, &Field::not_negative);
  field.read_into("path", body.path, read_body_path);
  if (body.fixed && (body.velocity != Vec3{} || body.spin != Vec3{})) {
    field["fixed"].refuse("a fixed body cannot have a velocity or a spin");
  }
  return body;
}

/// `key` in SI units, or on an angular axis `key_deg` in its place.
std::optional<double> read_coordinate(const Field& field, const std::string& key, bool angular) {
  const auto plain = field.find(key);
  const auto in_degrees = field.find(key + "_deg");
  if (!in_degrees) return plain ? std::optional(plain->number()) : std::nullopt;
  if (!angular) in_degrees->refuse(fmt::format("this axis slides; give \"{}\" in metres", key));
  if (plain) in_degrees->refuse(fmt::format("give this or \"{}\", not both", key));
  return radians(in_degrees->number());
}

decltype(AxisSpec::drive) read_drive(const Field& field, bool angular) {
  field.allow_keys({"target", "target_deg", "compliance", "damping", "velocity", "max_force"});
  if (!field.has("velocity") && !field.has("max_force")) {
    SpringDrive spring{read_coordinate(field, "target", angular).value_or(0)};
    field.read_into("compliance", spring.compliance, &Field::not_negative);
    field.read_into("damping", spring.damping, &Field::not_negative);
    return spring;
  }
  field.forbid_keys({"target", "target_deg", "compliance", "damping"},
                    "belongs to a spring, but this drive is a motor");
  return MotorDrive{field["velocity"].number(), field["max_force"].not_negative()};
}

AxisSpec read_axis(const Field& field, bool angular) {
  if (!field.is_object()) {
    constexpr std::array<std::string_view, 2> states{"locked", "free"};
    return {.locked = field.one_of(states) == 0};
  }
  field.allow_keys({"min", "max", "min_deg", "max_deg", "compliance", "drive"});
  AxisSpec axis{.locked = false,
                .min = read_coordinate(field, "min", angular),
                .max = read_coordinate(field, "max", angular)};
  if (axis.min && axis.max && *axis.min > *axis.max) field.refuse("its min is above its max");
  field.read_into("compliance", axis.compliance, &Field::not_negative);
  if (const auto drive = field.find("drive")) axis.drive = read_drive(*drive, angular);
  return axis;
}

JointSpec read_joint(const Field& field) {
  field.allow_keys({"name", "a", "b", "frame_a", "frame_b", "collide", "x", "y", "z", "twist",
                    "swing_y", "swing_z"});
  JointSpec joint{.name = field["name"].name(), .a = field["a"].text(), .b = field["b"].text()};
  field.read_into("frame_a", joint.frame_a, read_pose);
  field.read_into("frame_b", joint.frame_b, read_pose);
  field.read_into("collide", joint.collide, &Field::flag);
  joint.axes = read_axes(field);
  return joint;
}

}  // namespace

std::array<AxisSpec, 6> read_axes(const Field& joint) {
  std::array<AxisSpec, 6> axes;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (const auto axis = joint.find(joint_axis_names[i])) axes[i] = read_axis(*axis, i >= 3);
  }
  return axes;
}

std::vector<BodySpec> read_bodies(const Field& holder) {
  std::vector<BodySpec> bodies;
  for (const Field& body : holder.items_of("bodies")) bodies.push_back(read_body(body));
  return bodies;
}

std::vector<JointSpec> read_joints(const Field& holder) {
  std::vector<JointSpec> joints;
  for (const Field& joint : holder.items_of("joints")) joints.push_back(read_joint(joint));
  return joints;
}

}  // namespace pitwall

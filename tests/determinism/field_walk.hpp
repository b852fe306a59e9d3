#pragma once

#include <boost/pfr/core.hpp>
#include <functional>
#include <sstream>

#include "pitwall/sim/lab.hpp"

namespace pitwall::samples {

/// Changes each field of a spec in turn, as the compiler lists them. An empty list or an unset
/// optional has nothing to change.
class FieldWalk {
 public:
  /// Called while a field is changed. Gives false to ask for another change of the same field.
  using Judge = std::function<bool(const std::string& path)>;
  explicit FieldWalk(Judge judge) : judge_(std::move(judge)) {}

  template <class Value>
  void walk(const std::string& path, Value& value) {
    if constexpr (std::is_same_v<Value, bool>) {
      try_each(path, value, {!value});
    } else if constexpr (std::is_floating_point_v<Value>) {
      try_each(path, value, {value + 1e-4, value - 1e-4});
    } else if constexpr (std::is_integral_v<Value> || std::is_enum_v<Value>) {
      const auto number = static_cast<std::int64_t>(value);
      try_each(path, value, {static_cast<Value>(number - 1), static_cast<Value>(number + 1)});
    } else {
      std::istringstream names(field_names<Value>);
      boost::pfr::for_each_field(value, [&](auto& field, std::size_t index) {
        std::string name = "field" + std::to_string(index);
        names >> name;
        this->walk(path.empty() ? name : path + "." + name, field);
      });
    }
  }

  void walk(const std::string& path, std::string& text) {
    try_each(path, text, {text + "x", "world", "plank"});
  }

  void walk(const std::string& path, WorldConfig& config) {
    auto& [physics_version, gravity, substeps, iterations, policy] = config;
    walk(path + ".physics_version", physics_version);
    walk(path + ".gravity", gravity);
    walk(path + ".substeps", substeps);
    walk(path + ".iterations", iterations);
    walk(path + ".contact_normal_order_policy", policy);
  }

  /// A hull or a mesh is sound only as a whole.
  void walk(const std::string& path, Hull& hull) {
    auto [vertices, faces] = hull;
    for (Vec3& vertex : vertices) vertex = vertex * 1.01;
    try_each(path + ".vertices", hull, {{vertices, faces}});
    std::ranges::reverse(faces);
    try_each(path + ".faces", hull, {{hull.vertices, faces}});
  }

  void walk(const std::string& path, Mesh& mesh) {
    std::vector<Vec3> vertices(mesh.vertices().begin(), mesh.vertices().end());
    vertices.back().y += 1e-4;
    try_each(path + ".vertices", mesh, {*Mesh::build(vertices, mesh.triangles())});
    try_each(path + ".triangles", mesh,
             {*Mesh::build(mesh.vertices(), mesh.triangles().subspan(1))});
  }

  void walk(const std::string& path, std::array<AxisSpec, 6>& axes) {
    const std::string joint = path.substr(0, path.rfind('.') + 1);
    for (std::size_t i = 0; i < axes.size(); ++i)
      walk(joint + std::string(joint_axis_names[i]), axes[i]);
  }

  template <class Item>
  void walk(const std::string& path, std::vector<Item>& items) {
    if (!items.empty())
      try_each(path + ".count", items, {std::vector(items.begin(), items.end() - 1)});
    for (std::size_t i = 0; i < items.size(); ++i) {
      std::string label = std::to_string(i);
      if constexpr (requires { items[i].name; }) label = items[i].name;
      walk(std::string(path).append("[").append(label).append("]"), items[i]);
    }
  }

  template <class Item>
  void walk(const std::string& path, std::optional<Item>& item) {
    if (!item) return;
    try_each(path, item, {std::nullopt});
    walk(path, *item);
  }

  template <class... Kinds>
  void walk(const std::string& path, std::variant<Kinds...>& choice) {
    if constexpr ((std::is_same_v<Kinds, Box> || ...)) {
      if (choice.index() != 0) try_each(path, choice, {Box{{0.01, 0.01, 0.01}}});
      if (choice.index() == 0) try_each(path, choice, {Sphere{0.01}});
    } else if constexpr ((std::is_same_v<Kinds, ZoneBox> || ...)) {
      try_each(path, choice, {ZoneBox{{}, {1, 1, 1}}});
    } else if (choice.index() != 0) {
      try_each(path, choice, {std::monostate{}});
    }
    std::visit([&](auto& kind) { this->walk(path, kind); }, choice);
  }

  void walk(const std::string& /*path*/, std::monostate& /*nothing*/) {}
  /// The simulation lacks its definition.
  void walk(const std::string& /*path*/, std::shared_ptr<const Art>& /*art*/) {}

 private:
  /// In order. A field past the end of its list is walked all the same, by its number.
  template <class Value>
  static constexpr const char* field_names = [] {
    if (std::is_same_v<Value, Vec3> || std::is_same_v<Value, Quat>) return "x y z w";
    if (std::is_same_v<Value, Pose>) return "position rotation";
    if (std::is_same_v<Value, WorldSpec>)
      return "world ground cars bodies joints skills cars_touch zones";
    if (std::is_same_v<Value, CarPlacement>) return "name car pose velocity motor broken";
    if (std::is_same_v<Value, CarSpec>) return "name parts";
    if (std::is_same_v<Value, PartSpec>) {
      return "name type material shapes mass chassis_mount part_mount drive_impulse_ns "
             "surface_top_speed_mps toughness_j charge skills weapon look electric cells drive "
             "aero joint on";
    }
    if (std::is_same_v<Value, RoutePoint>)
      return "position width bank wall_height surface wall up gap";
    if (std::is_same_v<Value, BranchSpec>) return "name from to route";
    if (std::is_same_v<Value, BodySpec>) {
      return "name pose shapes material fixed mass velocity spin linear_damping angular_damping "
             "path look";
    }
    if (std::is_same_v<Value, BodyPath>) return "keys repeat ease phase";
    if (std::is_same_v<Value, Zone>) return "name cuts effects";
    if (std::is_same_v<Value, ZoneEffects>)
      return "push magnet top_speed wind drag conveyor grip recharge repair out";
    if (std::is_same_v<Value, JointSpec>) return "name a b frame_a frame_b collide axes";
    if (std::is_same_v<Value, AxisSpec>) return "locked min max compliance drive";
    if (std::is_same_v<Value, SpringDrive>) return "target compliance damping";
    if (std::is_same_v<Value, MotorDrive>) return "velocity max_force";
    if (std::is_same_v<Value, RaceSetup>)
      return "physics_version track cars seed laps rounds rules grid";
    if (std::is_same_v<Value, TrackSpec>)
      return "name closed road route bodies joints zones gravity branches checkpoints grid "
             "respawns";
    return "";
  }();

  template <class Value>
  void try_each(const std::string& path, Value& value,
                std::initializer_list<std::type_identity_t<Value>> others) {
    const Value original = value;
    for (const Value& other : others) {
      if constexpr (std::is_same_v<Value, std::string>) {
        if (other == original) continue;
      }
      value = other;
      if (judge_(path)) break;
    }
    value = original;
  }

  Judge judge_;
};

}  // namespace pitwall::samples

#include "tests/bench/mujoco/model_xml.hpp"

#include <algorithm>
#include <limits>

#include <fmt/core.h>

#include "tests/bench/mujoco/convex_pieces.hpp"

namespace pitwall::bench {
namespace {

Vec3 vector_of(const PeerJson& v) { return {v[0], v[1], v[2]}; }
Quat rotation_of(const PeerJson& q) { return {q[0], q[1], q[2], q[3]}; }
Pose pose_of(const PeerJson& spec) { return {vector_of(spec["p"]), rotation_of(spec["q"])}; }

std::vector<Vec3> points_of(const PeerJson& list, const Pose& pose) {
  std::vector<Vec3> points;
  for (const PeerJson& point : list) points.push_back(pose * vector_of(point));
  return points;
}

std::string text(Vec3 v) { return fmt::format("{} {} {} ", v.x, v.y, v.z); }
std::string text(const Pose& pose) {
  const auto [x, y, z, w] = pose.rotation;
  return fmt::format("pos='{}' quat='{} {} {} {}'", text(pose.position), w, x, y, z);
}

std::string friction_text(const PeerJson& collider) {
  return fmt::format("friction='{}'", collider["friction"].get<double>());
}

class ModelWriter {
 public:
  ModelWriter(const PeerJson& world, const PeerSettings& settings)
      : world_(world), settings_(settings) {}

  std::string xml() && {
    const std::string fixed = scenery() + sleeper();
    std::string cars;
    for (std::size_t body = 0; body < world_["bodies"].size(); ++body) {
      if (!world_["bodies"][body]["wheel"]) cars += car(body);
    }
    return fmt::format(
        "<mujoco><size memory='64M'/>{}<asset>{}</asset><worldbody>{}{}{}</worldbody>"
        "<actuator>{}</actuator><keyframe><key qvel='{}'/></keyframe></mujoco>",
        options(), meshes_, fixed, floor_, cars, motors_, velocities_);
  }

 private:
  [[nodiscard]] double millimetres(const char* key) const {
    return settings_.at(key) * world_["units_per_metre"].get<double>() / 1000;
  }

  [[nodiscard]] const char* choice(const char* key, const std::vector<const char*>& names) const {
    const double index = settings_.at(key);
    if (index >= static_cast<double>(names.size())) {
      throw std::runtime_error(fmt::format("{} must be at most {}", key, names.size() - 1));
    }
    return names[static_cast<std::size_t>(index)];
  }

  /// Each step works out anew where every fixed piece is, unless some body is asleep. So here is
  /// one that touches nothing and never wakes.
  std::string sleeper() {
    if (settings_.at("sleeper") == 0) return "";
    velocities_ += "0 ";
    return "<body sleep='init'><joint/><inertial pos='0 0 0' mass='1' diaginertia='1 1 1'/></body>";
  }

  [[nodiscard]] std::string options() const {
    const double step_s =
        1 / (world_["frames_per_second"].get<double>() * std::floor(settings_.at("steps")));
    return fmt::format(
               "<option timestep='{}' gravity='{}' integrator='{}' solver='{}' cone='{}' "
               "impratio='{}'"
               " iterations='{}' tolerance='{}' ccd_tolerance='{}' jacobian='{}' "
               "sleep_tolerance='0'>"
               "<flag sleep='enable' multiccd='{}' diagexact='{}' refsafe='disable'/></option>",
               step_s, text(vector_of(world_["gravity"])),
               choice("implicit", {"Euler", "implicitfast"}),
               choice("solver", {"PGS", "CG", "Newton"}),
               choice("elliptic", {"pyramidal", "elliptic"}), settings_.at("impratio"),
               std::floor(settings_.at("iterations")), settings_.at("tolerance"),
               millimetres("ccd_mm"), choice("sparse", {"dense", "sparse"}),
               choice("multiccd", {"disable", "enable"}),
               choice("diagexact", {"disable", "enable"})) +
           fmt::format("<default><geom solref='{0} {1}' solimp='{2} {2}'/></default>",
                       settings_.at("softness") * step_s, settings_.at("damping"),
                       settings_.at("impedance"));
  }

  std::string hull(const std::vector<Vec3>& points, const std::string& attributes) {
    // A mesh's vertices are floats, so they are given from one of them.
    meshes_ += fmt::format("<mesh name='{}' inertia='convex' vertex='", mesh_count_);
    for (const Vec3 point : points) meshes_ += text(point - points[0]);
    meshes_ += "'/>";
    return fmt::format("<geom type='mesh' mesh='{}' pos='{}' {}/>", mesh_count_++, text(points[0]),
                       attributes);
  }

  std::string convex(const PeerJson& collider, const std::string& filter) {
    const std::string attributes = filter + " " + friction_text(collider);
    const Pose pose = pose_of(collider);
    if (collider.contains("half_sizes")) {
      return fmt::format("<geom type='box' size='{}' {} {}/>",
                         text(vector_of(collider["half_sizes"])), text(pose), attributes);
    }
    if (collider.contains("radius")) {
      const Vec3 end{0, collider["half_width"], 0};
      return fmt::format("<geom type='cylinder' size='{}' fromto='{}{}' {}/>",
                         collider["radius"].get<double>(), text(pose * -end), text(pose * end),
                         attributes);
    }
    return hull(points_of(collider["hull"], pose), attributes);
  }

  /// A body of its own keeps the endless plane out of the other pieces' tree of bounds.
  void set_floor(const PeerJson& collider, double level) {
    floor_ = fmt::format(
        "<body pos='0 {} 0'><geom type='plane' size='0 0 1' zaxis='0 1 0' {} {}/></body>", level,
        fixed_filter, friction_text(collider));
  }

  /// Level road at the track's lowest height becomes a plane, which has no seams and costs least.
  void take_floor(const PeerJson& collider, TriangleMesh& mesh, double lowest) {
    const auto is_low = [&](std::size_t vertex) {
      return mesh.vertices[vertex].y < lowest + millimetres("flatness_mm");
    };
    const auto on_floor = [&](const auto& corners) { return std::ranges::all_of(corners, is_low); };
    if (std::erase_if(mesh.triangles, on_floor) > 0) set_floor(collider, lowest);
  }

  [[nodiscard]] double lowest_vertex() const {
    double lowest = std::numeric_limits<double>::infinity();
    for (const PeerJson& collider : world_["scenery"]) {
      if (!collider.contains("triangles")) continue;
      for (const Vec3 point : points_of(collider["vertices"], pose_of(collider))) {
        lowest = std::min(lowest, point.y);
      }
    }
    return lowest;
  }

  std::string scenery() {
    const SlabSizes sizes{millimetres("flatness_mm"), millimetres("thickness_mm"),
                          millimetres("overlap_mm")};
    const double lowest = lowest_vertex();
    std::string geoms;
    for (const PeerJson& collider : world_["scenery"]) {
      if (collider.contains("plane")) {
        set_floor(collider, 0);
      } else if (collider.contains("triangles")) {
        TriangleMesh mesh{points_of(collider["vertices"], pose_of(collider)),
                          collider["triangles"]};
        if (floor_.empty() && settings_.at("plane") != 0) take_floor(collider, mesh, lowest);
        for (const std::vector<Vec3>& slab : convex_slabs(mesh, sizes)) {
          geoms += hull(slab, fixed_filter + (" " + friction_text(collider)));
        }
      } else {
        geoms += convex(collider, fixed_filter);
      }
    }
    return geoms;
  }

  /// Each car has a bit, and meets all that have another.
  std::string mass_and_shapes(const PeerJson& body) {
    const int bit = 2 << body["car"].get<int>();
    std::string xml = fmt::format("<inertial {} mass='{}' diaginertia='{}'/>",
                                  text({{}, rotation_of(body["principal_axes"])}),
                                  body["mass"].get<double>(), text(vector_of(body["moments"])));
    for (const PeerJson& collider : body["colliders"]) {
      xml += convex(collider, fmt::format("contype='{}' conaffinity='{}'", bit, 0xffff & ~bit));
    }
    return xml;
  }

  /// The torque falls in a line to none at the top rate: all the way from rest if the motor is
  /// electric, and else over the last `band` rad/s.
  void add_motor(const PeerJson& hinge) {
    const double drive = hinge["drive"];
    const double top_rate = hinge["top_rate"];
    const double slope = drive / (hinge["electric"] ? top_rate : settings_.at("band"));
    motors_ += fmt::format(
        "<general joint='{}' biastype='affine' biasprm='{} 0 {}' forcerange='{} {}'/>",
        hinge["wheel"].get<int>(), slope * top_rate, -slope, -hinge["drag"].get<double>(), drive);
  }

  std::string wheel(const PeerJson& hinge) {
    const PeerJson& body = world_["bodies"][hinge["wheel"].get<std::size_t>()];
    const Pose pivot = pose_of(hinge["in_wheel"]);
    const Vec3 axis = rotate(pivot.rotation, {1, 0, 0});
    velocities_ +=
        fmt::format("{} ", dot(vector_of(body["spin"]), rotate(rotation_of(body["q"]), axis)));
    if (hinge["drive"] > 0) add_motor(hinge);
    return fmt::format("<body {}><joint name='{}' pos='{}' axis='{}'/>{}</body>",
                       text(pose_of(hinge["in_chassis"]) * inverse(pivot)),
                       hinge["wheel"].get<int>(), text(pivot.position), text(axis),
                       mass_and_shapes(body));
  }

  std::string car(std::size_t chassis) {
    const PeerJson& body = world_["bodies"][chassis];
    velocities_ += text(vector_of(body["velocity"])) + text(Vec3{});
    std::string xml =
        fmt::format("<body {}><freejoint/>{}", text(pose_of(body)), mass_and_shapes(body));
    for (const PeerJson& hinge : world_["hinges"]) {
      if (hinge["chassis"] == chassis) xml += wheel(hinge);
    }
    return xml + "</body>";
  }

  static constexpr const char* fixed_filter = "contype='1' conaffinity='0'";

  const PeerJson& world_;
  const PeerSettings& settings_;
  int mesh_count_ = 0;
  std::string meshes_;
  std::string floor_;
  std::string motors_;
  std::string velocities_;
};

}  // namespace

std::string model_xml(const PeerJson& world, const PeerSettings& settings) {
  return ModelWriter(world, settings).xml();
}

}  // namespace pitwall::bench

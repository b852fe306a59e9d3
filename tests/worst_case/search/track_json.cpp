#include "pitwall/sim/world_spec.hpp"
#include "sim/race/race_constants.hpp"
#include "tests/worst_case/search/shapes.hpp"

namespace pitwall::worst_case {
namespace {

/// The barrier's face is at z = 0, and the cars come from +Z.
class TrackWriter {
 public:
  explicit TrackWriter(const Design& design)
      : track_(design.track), random_(static_cast<std::uint64_t>(design.scatter)) {}

  std::string write() {
    add_dead_end();
    if (track_.triangles >= 2) add_mesh();
    if (track_.studs > 0) add_studs();
    for (int body = 0; body < track_.loose_bodies; ++body) add_loose_body(body);
    if (track_.mechanism_joints > 0) add_mechanisms();
    JsonArray route;
    route.add(pose_json({0, 0, 8}).add("width", tidy(track_.width)).add("wall_height", 0.5));
    route.add(pose_json({0, 0, -1}));
    return JsonObject()
        .add("name", std::string_view("dead-end"))
        .add("closed", false)
        .add("route", route)
        .add("bodies", bodies_)
        .add("joints", joints_)
        .text();
  }

 private:
  void add_fixed(std::string_view name, const JsonArray& shapes) {
    bodies_.add(JsonObject().add("name", name).add("fixed", true).add("shapes", shapes));
  }

  void add_dead_end() {
    const double width = track_.width;
    JsonArray shapes;
    shapes.add(pose_json({0, 0.25, -0.1}).add("box", tidy({width, 0.5, 0.2})));
    // Each slab's inner face runs from the barrier to the start of the stretch.
    const auto add_slab = [&](Vec3 from, Vec3 to, Vec3 outward, Vec3 size) {
      const Vec3 way = normalized(to - from);
      const Vec3 axis = cross({0, 0, 1}, way);
      const Vec3 turn = normalized(axis) * arctangent(length(axis), way.z);
      const Vec3 middle = (from + to) / 2 + rotate(rotation_by(turn), outward) * 0.01;
      shapes.add(pose_json(middle, turn).add("box", tidy({size.x, size.y, length(to - from)})));
    };
    for (const double side : {-1, 1}) {
      if (track_.funnel == 0) break;
      add_slab({side * (1 - track_.funnel) * width / 2, 0.25, 0},
               {side * width / 2, 0.25, track_.stretch}, {side, 0, 0}, {0.02, 0.5, 0});
    }
    add_slab({0, track_.roof, 0}, {0, 0.3, track_.stretch}, {0, 1, 0}, {width, 0.02, 0});
    add_fixed("dead-end", shapes);
  }

  void add_mesh() {
    const double cells = track_.triangles / 2;
    const double across = std::sqrt(cells * track_.slivers * track_.width / track_.stretch);
    const int columns = static_cast<int>(std::clamp(across, 1.0, cells));
    const int rows = static_cast<int>(cells) / columns;
    JsonArray vertices;
    JsonArray triangles;
    for (int row = 0; row <= rows; ++row) {
      for (int column = 0; column <= columns; ++column) {
        const double height = row == rows ? 0 : random_.between(0, track_.roughness);
        vertices.add(tidy(
            {track_.width * (1.0 * column / columns - 0.5), height, track_.stretch * row / rows}));
        if (row == rows || column == columns) continue;
        const int here = row * (columns + 1) + column;
        const int next = here + columns + 1;
        triangles.add(JsonArray().add(here).add(next).add(here + 1));
        triangles.add(JsonArray().add(here + 1).add(next).add(next + 1));
      }
    }
    const JsonObject mesh = JsonObject().add("vertices", vertices).add("triangles", triangles);
    add_fixed("gravel", JsonArray().add(JsonObject().add("mesh", mesh)));
  }

  void add_studs() {
    const double radius = track_.stud_size / 2;
    JsonArray shapes;
    for (int i = 0; i < track_.studs; ++i) {
      const Vec3 place{random_.between(-0.5, 0.5) * track_.width, track_.stud_height - radius,
                       random_.between(0, track_.stretch)};
      shapes.add(shape_json(pose_json(place, {random_.between(0, pi), 0, 0}), track_.stud_form,
                            radius, track_.stud_size, track_.hull_corners));
    }
    add_fixed("studs", shapes);
  }

  /// In rows across the road that turn back on each other, and then in layers.
  [[nodiscard]] Vec3 loose_place(int body) const {
    const double pitch = 1.02 * track_.loose_size;
    const double room = track_.width * (1 - track_.funnel / 2);
    const int columns = std::max(static_cast<int>(room / pitch), 1);
    const int rows = std::clamp(static_cast<int>(track_.stretch / pitch), 1, 3);
    const int row = body / columns;
    const int column = row % 2 == 0 ? body % columns : columns - 1 - body % columns;
    const int layer = row / rows;
    return {(column - (columns - 1) / 2.0) * pitch,
            std::max(track_.roughness, track_.stud_height) + (layer + 0.5) * pitch,
            track_.stretch - (row % rows + 0.5) * pitch};
  }

  static std::string loose_name(int body) { return "loose" + std::to_string(body); }

  void add_loose_body(int body) {
    JsonArray shapes;
    for (int i = 0; i < track_.loose_shapes; ++i) {
      // Each is a little off the last, so that none hides another.
      const JsonObject pose = pose_json({0, 0, 0.01 * track_.loose_size * i / track_.loose_shapes},
                                        {1.5 * i / track_.loose_shapes, 0, 0});
      shapes.add(shape_json(pose, track_.loose_form, track_.loose_size / 2, track_.loose_size,
                            track_.hull_corners));
    }
    bodies_.add(pose_json(loose_place(body))
                    .add("name", loose_name(body))
                    .add("mass", tidy(track_.loose_mass * (body % 2 == 0 ? 1 : track_.mass_ratio)))
                    .add("spin", tidy({track_.loose_spin, 0, 0}))
                    .add("shapes", shapes));
  }

  /// A ball joint at `b`'s centre. An `a` below 0 is the world.
  void add_joint(int a, int b) {
    JsonObject joint;
    joint.add("name", "joint" + std::to_string(joint_count_++))
        .add("a", a < 0 ? "world" : loose_name(a))
        .add("b", loose_name(b))
        .add("collide", true)
        .add("frame_a", pose_json(loose_place(b) - (a < 0 ? Vec3{} : loose_place(a))));
    for (std::size_t axis = 0; axis < 6; ++axis) {
      if (static_cast<double>(6 - axis) <= track_.limited_axes) {
        const double range = axis < 3 ? 0.01 : 0.5;
        const JsonObject motor =
            JsonObject().add("velocity", tidy(track_.motor_speed)).add("max_force", 1);
        joint.add(joint_axis_names[axis],
                  JsonObject().add("min", -range).add("max", range).add("drive", motor));
      } else if (axis >= 3) {
        joint.add(joint_axis_names[axis], std::string_view("free"));
      }
    }
    joints_.add(joint);
  }

  void add_mechanisms() {
    const auto joints = static_cast<int>(track_.mechanism_joints);
    const bool bridge = track_.bridge != 0;
    const int members = bridge ? std::max(joints - 1, 1) : joints;
    const double limited = track_.limited_axes;
    const double constraints = 3 * limited + std::min(3.0, 6 - limited);
    const double most = std::min(race_constant("TRACK_MAX_JOINTS"),
                                 race_constant("TRACK_MAX_CONSTRAINTS") / constraints);
    for (int first = 0; first + members <= track_.loose_bodies; first += members) {
      if (joint_count_ + joints > most) return;
      add_joint(-1, first);
      for (int body = first + 1; body < first + members; ++body) {
        add_joint(first + (body - first - 1) / static_cast<int>(track_.branches), body);
      }
      if (bridge) add_joint(-1, first + members - 1);
    }
  }

  TrackDesign track_;
  Random random_;
  JsonArray bodies_;
  JsonArray joints_;
  int joint_count_ = 0;
};

}  // namespace

std::string track_json(const Design& design) { return TrackWriter(design).write(); }

}  // namespace pitwall::worst_case

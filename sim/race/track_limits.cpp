#include "sim/race/track_limits.hpp"

#include <map>
#include <set>

#include "pitwall/sim/race.hpp"
#include "sim/collision/separation.hpp"
#include "sim/dynamics/zone_field.hpp"
#include "sim/math/checks.hpp"
#include "sim/math/disjoint_sets.hpp"
#include "sim/math/float_mode.hpp"
#include "sim/race/density.hpp"
#include "sim/race/limit.hpp"
#include "sim/race/race_constants.hpp"
#include "sim/race/road.hpp"
#include "sim/race/zone_limits.hpp"

namespace pitwall {
namespace {

struct PlacedConvex {
  Convex convex;
  Frame frame;

  [[nodiscard]] Solid solid() const { return {convex, frame}; }
};

/// Those of a body's shapes that are sound and convex, with the body at `pose`.
std::vector<PlacedConvex> convexes_of(const BodySpec& body, const Pose& pose) {
  std::vector<PlacedConvex> placed;
  if (check_pose(pose)) return placed;
  for (const Shape& shape : body.shapes) {
    if (Result<PosedConvex> baked = bake_convex(shape)) {
      placed.push_back({std::move(baked->convex), frame_of(normalized(pose) * baked->pose)});
    }
  }
  return placed;
}

int constraints_of(const JointSpec& joint) {
  int count = 0;
  for (const AxisSpec& axis : joint.axes) {
    count += axis.locked ? 1 : (axis.min ? 1 : 0) + (axis.max ? 1 : 0);
    count += axis.drive.index() != 0 ? 1 : 0;
  }
  return count;
}

MaybeError check_track_counts(const WorldSpec& track) {
  double loose_bodies = 0;
  double loose_shapes = 0;
  double loose_corners = 0;
  double fixed_shapes = 0;
  double look_triangles = 0;
  for (const BodySpec& body : track.bodies) {
    for (const Shape& shape : body.look) {
      const auto* mesh = std::get_if<Mesh>(&shape.geometry);
      look_triangles +=
          static_cast<double>(mesh != nullptr ? mesh->triangles().size() : 2 * Hull::max_vertices);
    }
    (body.fixed ? fixed_shapes : loose_shapes) += static_cast<double>(body.shapes.size());
    if (body.fixed) continue;
    ++loose_bodies;
    for (const Shape& shape : body.shapes) {
      if (const auto* hull = std::get_if<Hull>(&shape.geometry)) {
        loose_corners += static_cast<double>(hull->vertices.size());
      }
    }
  }
  double constraints = 0;
  for (const JointSpec& joint : track.joints) constraints += constraints_of(joint);
  return first_broken_limit({
      {"bodies", "the number of bodies that are not fixed", loose_bodies, 0,
       race_constant("TRACK_MAX_LOOSE_BODIES")},
      {"bodies", "the number of shapes that are not fixed", loose_shapes, 0,
       race_constant("TRACK_MAX_LOOSE_SHAPES")},
      {"bodies", "the number of hull vertices that are not fixed", loose_corners, 0,
       race_constant("TRACK_MAX_LOOSE_HULL_VERTICES")},
      {"bodies", "the number of fixed shapes", fixed_shapes, 0,
       race_constant("TRACK_MAX_FIXED_SHAPES")},
      {"bodies", "the number of triangles that their looks count as", look_triangles, 0,
       Mesh::max_triangles},
      {"joints", "the number of joints", static_cast<double>(track.joints.size()), 0,
       race_constant("TRACK_MAX_JOINTS")},
      {"joints", "the number of locked axes, limits and drives", constraints, 0,
       race_constant("TRACK_MAX_CONSTRAINTS")},
  });
}

/// A mechanism is the joints that loose bodies link. It is solved as one system, whose cost grows
/// with up to the cube of its size.
MaybeError check_mechanisms(const WorldSpec& track) {
  std::map<std::string_view, std::optional<std::uint32_t>> first_joint_on;
  for (const BodySpec& body : track.bodies) {
    if (!body.fixed) first_joint_on[body.name];
  }
  DisjointSets mechanisms;
  mechanisms.reset(track.joints.size());
  for (std::uint32_t joint = 0; joint < track.joints.size(); ++joint) {
    for (const std::string* end : {&track.joints[joint].a, &track.joints[joint].b}) {
      const auto body = first_joint_on.find(*end);
      if (body == first_joint_on.end()) continue;
      if (!body->second) body->second = joint;
      mechanisms.join(*body->second, joint);
    }
  }
  std::vector<double> sizes(track.joints.size());
  for (std::uint32_t joint = 0; joint < sizes.size(); ++joint) ++sizes[mechanisms.first_of(joint)];
  for (std::size_t joint = 0; joint < sizes.size(); ++joint) {
    if (auto error = first_broken_limit({{item_path("joints", track.joints[joint].name),
                                          "the number of joints in its mechanism", sizes[joint], 0,
                                          race_constant("TRACK_MAX_MECHANISM_JOINTS")}})) {
      return error;
    }
  }
  return std::nullopt;
}

/// Constraints on one body all act on each other, which makes a dense block of that system.
MaybeError check_constraints(const WorldSpec& track) {
  for (const BodySpec& body : track.bodies) {
    if (body.fixed) continue;
    double count = 0;
    for (const JointSpec& joint : track.joints) {
      if (joint.a == body.name || joint.b == body.name) count += constraints_of(joint);
    }
    if (auto error =
            first_broken_limit({{item_path("bodies", body.name),
                                 "the number of locked axes, limits and drives in its joints",
                                 count, 0, race_constant("TRACK_MAX_BODY_CONSTRAINTS")}})) {
      return error;
    }
  }
  return std::nullopt;
}

/// What moves fast sweeps more of the track in one search, and needs shorter substeps.
MaybeError check_speeds(const WorldSpec& track) {
  const auto check = [](const std::string& field, double speed, bool turns) {
    return first_broken_limit(
        {{field, turns ? "the spin in rad/s" : "the speed in m/s", speed, 0,
          turns ? race_constant("TRACK_MAX_SPIN_RAD_S") : race_constant("TRACK_MAX_SPEED_MPS")}});
  };
  for (const BodySpec& body : track.bodies) {
    if (body.fixed) continue;
    if (auto error = first_error({check("velocity", length(body.velocity), false),
                                  check("spin", length(body.spin), true)})) {
      return error->within(item_path("bodies", body.name));
    }
  }
  for (const JointSpec& joint : track.joints) {
    for (std::size_t axis = 0; axis < joint.axes.size(); ++axis) {
      const auto* motor = std::get_if<MotorDrive>(&joint.axes[axis].drive);
      if (motor == nullptr) continue;
      if (auto error = check(std::string(joint_axis_names[axis]) + ".drive.velocity",
                             std::abs(motor->velocity), axis >= 3)) {
        return error->within(item_path("joints", joint.name));
      }
    }
  }
  return std::nullopt;
}

double deepest_overlap(std::span<const PlacedConvex> a, std::span<const PlacedConvex> b) {
  double deepest = 0;
  for (const PlacedConvex& of_a : a) {
    for (const PlacedConvex& of_b : b) {
      if (!of_a.solid().bounds().overlaps(of_b.solid().bounds())) continue;
      deepest = std::max(deepest, -separate(of_a.solid(), of_b.solid(), 0).gap);
    }
  }
  return deepest;
}

MaybeError check_loose_overlaps(const WorldSpec& track) {
  std::set<std::pair<std::string_view, std::string_view>> exempt;
  for (const JointSpec& joint : track.joints) {
    if (!joint.collide) exempt.insert({{joint.a, joint.b}, {joint.b, joint.a}});
  }
  std::vector<std::pair<const BodySpec*, std::vector<PlacedConvex>>> earlier;
  for (const BodySpec& body : track.bodies) {
    if (body.fixed) continue;
    std::vector<PlacedConvex> shapes =
        convexes_of(body, body.path ? pose_on_path(body.pose, *body.path, 0) : body.pose);
    for (const auto& [other, others_shapes] : earlier) {
      if (exempt.contains({body.name, other->name}) || (body.path && other->path)) continue;
      if (auto error =
              first_broken_limit({{item_path("bodies", body.name) + ".position",
                                   "it starts inside \"" + other->name + "\", and the depth in mm",
                                   1000 * deepest_overlap(shapes, others_shapes), 0,
                                   1000 * race_constant("TRACK_MAX_LOOSE_OVERLAP")}})) {
        return error;
      }
    }
    earlier.emplace_back(&body, std::move(shapes));
  }
  return std::nullopt;
}

/// The cube in which fixed geometry is counted. A loose body can be pushed anywhere, so it is as
/// large as the largest.
struct Region {
  double side = race_constant("TRACK_REGION");
  std::string note;
};

Region region_of(const WorldSpec& track) {
  Region region;
  for (const BodySpec& body : track.bodies) {
    if (body.fixed || body.path) continue;
    Bounds bounds;
    for (const PlacedConvex& placed : convexes_of(body, {})) bounds.add(placed.solid().bounds());
    const Vec3 size = bounds.upper - bounds.lower;
    const double side = std::max({size.x, size.y, size.z});
    if (side > region.side) region = {side, "; the cube is as large as \"" + body.name + "\""};
  }
  return region;
}

MaybeError check_density(const std::string& what, std::span<const Bounds> boxes,
                         const Region& region, std::uint32_t most) {
  const Result<std::optional<DenseCube>> search = find_dense_cube(boxes, region.side, most);
  if (!search) return search.error();
  const std::optional<DenseCube>& cube = *search;
  if (!cube) return std::nullopt;
  const auto rounded = [](double at) { return limit_figure(std::floor(at * 100 + 0.5) / 100); };
  const Vec3 at = cube->centre;
  return Error{"", "the number of " + what + " in the " + limit_figure(1000 * region.side) +
                       " mm cube at [" + rounded(at.x) + ", " + rounded(at.y) + ", " +
                       rounded(at.z) + "] is " + std::to_string(cube->boxes) +
                       ", but a race allows at most " + std::to_string(most) + region.note};
}

void add_triangle_bounds(const Mesh& mesh, const Frame& frame, std::vector<Bounds>& boxes) {
  const std::span<const Vec3> vertices = mesh.vertices();
  for (const Mesh::Triangle& triangle : mesh.triangles()) {
    Bounds& box = boxes.emplace_back();
    for (const std::uint32_t corner : triangle) box.add(frame * vertices[corner]);
  }
}

/// A search for contacts reads every triangle and fixed shape whose box is near the body.
MaybeError check_fixed_density(const WorldSpec& track) {
  std::vector<Bounds> triangles;
  std::vector<Bounds> convexes;
  for (const BodySpec& body : track.bodies) {
    if (!body.fixed || check_pose(body.pose)) continue;
    for (const PlacedConvex& placed : convexes_of(body, body.pose)) {
      convexes.push_back(placed.solid().bounds());
    }
    for (const Shape& shape : body.shapes) {
      const auto* mesh = std::get_if<Mesh>(&shape.geometry);
      if (mesh == nullptr || check_pose(shape.pose)) continue;
      add_triangle_bounds(*mesh, frame_of(normalized(body.pose) * normalized(shape.pose)),
                          triangles);
    }
  }
  const Region region = region_of(track);
  return first_error(
      {within("bodies", check_density("fixed shapes", convexes, region,
                                      race_count("TRACK_MAX_REGION_SHAPES"))),
       check_density("triangles", triangles, region, race_count("TRACK_MAX_REGION_TRIANGLES"))});
}

/// Each contact reads the cells whose boxes hold it, in every substep.
MaybeError check_zone_density(const WorldSpec& track) {
  const Result<ZoneField> field = ZoneField::create(track.zones);
  if (!field) return field.error();
  std::vector<Bounds> cells;
  for (std::size_t zone = 0; zone < track.zones.size(); ++zone) {
    std::ranges::copy(field->volume(zone).cell_bounds(), std::back_inserter(cells));
  }
  return within("zones", check_density("zones, with each piece of a bend as one,", cells, {},
                                       race_count("TRACK_MAX_REGION_ZONE_CELLS")));
}

}  // namespace

MaybeError check_track_limits(const WorldSpec& track) {
  // The counts come first, since they bound the cost of the other checks.
  for (const auto check :
       {check_track_counts, check_mechanisms, check_constraints, check_speeds, check_gravity_limit,
        check_timed_limits, check_loose_overlaps, check_fixed_density, check_zone_density}) {
    if (auto error = check(track)) return error;
  }
  return std::nullopt;
}

MaybeError check_race_limits(const TrackSpec& track) {
  const StandardFloatMode float_mode;
  const Result<Route> route = Route::build(track);
  if (!route) return route.error();
  WorldSpec world;
  if (auto error = add_track(track, *route, world)) return error;
  return check_track_limits(world);
}

}  // namespace pitwall

#include "sim/race/clearance.hpp"

#include <algorithm>
#include <array>

#include "sim/collision/shape_cast.hpp"
#include "sim/collision/triangle_mesh.hpp"
#include "sim/race/race_constants.hpp"

namespace pitwall {
namespace {

using Corners = std::array<Vec3, 3>;

constexpr double standing_gap = race_constant("GRID_CLEARANCE");
/// What a test of two convex shapes costs, beside reading a triangle.
constexpr std::uint64_t convex_test_work = 16;
/// A surface that is this far above the route is a roof, and not the road.
constexpr double highest_ground = 0.05;
/// How far the ground under a car may slope from the route, and be from flat.
constexpr double most_ground_slope = 0.3;
constexpr double most_ground_warp = 0.005;
/// About how high a car's centre of mass is, for asking whether a road is in an out zone.
constexpr double car_middle_height = 0.015;

/// The share of `path` after which it meets the triangle. It never slips between two neighbours.
std::optional<double> triangle_crossing(const Corners& corners, Vec3 from, Vec3 path) {
  const Vec3 normal = cross(corners[1] - corners[0], corners[2] - corners[0]);
  const double facing = dot(normal, path);
  const double share = dot(corners[0] - from, normal) / facing;
  if (!(share >= 0 && share <= 1)) return std::nullopt;
  for (std::size_t i = 0; i < 3; ++i) {
    const double side = dot(cross(corners[i] - from, corners[(i + 1) % 3] - from), path);
    if (side / facing < -1e-9) return std::nullopt;
  }
  return share;
}

constexpr double ray_radius = 1e-5;

Convex ray_tip() {
  return {.radius = ray_radius, .half = {ray_radius, ray_radius, ray_radius}, .reach = ray_radius};
}

/// The same for a solid that the path starts outside.
std::optional<double> solid_crossing(const Solid& solid, Vec3 from, Vec3 path) {
  const std::optional<Meeting> meeting = cast_shape({ray_tip(), {{}, from}}, solid, {path});
  if (!meeting || !meeting->hits || meeting->separation.gap < -ray_radius) return std::nullopt;
  return (length(meeting->shift) + ray_radius) / length(path);
}

Frame model_frame(const Model& model, const Pose& design_pose) {
  return frame_of(design_pose * Pose{model.origin, {}});
}

/// A timed body's way is known. Any other is taken to go on as it goes now.
Frame frame_ahead(const Scene& scene, const Articulation& body, double time) {
  if (body.timed) {
    const auto index = static_cast<int>(&body - scene.articulations.data());
    return frame_of(scene.timetable.pose_ahead(index, static_cast<int>(time * frames_per_second)));
  }
  return {matrix_of(rotation_by(body.movement.spin * time)) * body.axes,
          body.movement.position + body.movement.velocity * time};
}

}  // namespace

Clearance::Clearance(const World& world, std::size_t cars) : scene_(&scene_of(world)) {
  for (std::size_t car = 0; car < cars; ++car) {
    const CarSpec& spec = world.car_spec(car);
    const double floor = measure_car(spec)->lower.y;
    std::vector<Vec3>& tires = tires_.emplace_back();
    const Model& model = scene_->articulations[car].whole_model();
    for (const Collider& collider : model.drawn_colliders()) {
      if (collider.part == none || spec.parts[collider.part].type != PartType::tire) continue;
      const Vec3 centre = collider.bounds.centre() + model.origin;
      tires.push_back({centre.x, floor, centre.z});
    }
  }
}

template <class Visit>
void Clearance::for_each_triangle(const StaticGeometry::FixedMesh& fixed, const Bounds& region,
                                  Visit visit) {
  const TriangleMesh& mesh = TriangleMesh::of(fixed.mesh);
  ++work_;
  mesh.for_each_in(to_local(fixed.frame, Frame{}) * region, [&](std::uint32_t triangle) {
    ++work_;
    const auto [a, b, c] = mesh.triangles()[triangle];
    const std::vector<Vec3>& at = mesh.vertices();
    visit(Corners{fixed.frame * at[a], fixed.frame * at[b], fixed.frame * at[c]});
  });
}

template <class Visit>
void Clearance::for_each_fixed_convex(const Bounds& region, Visit visit) {
  work_ += scene_->statics.convexes.size() / 8;
  for (const StaticGeometry::FixedConvex& fixed : scene_->statics.convexes) {
    if (fixed.bounds.overlaps(region)) visit(fixed.convex, fixed.frame);
  }
}

/// Visits each collider where it is now, and at a few places on its way over the next `time`.
template <class Visit>
void Clearance::for_each_moving(const Bounds& region, double time, Visit visit) {
  const int steps = time > 0 ? 8 : 0;
  for (const Articulation& body : std::span(scene_->articulations).subspan(tires_.size())) {
    ++work_;
    if (!body.active || body.is_limb) continue;
    for (int step = 0; step <= steps; ++step) {
      const double ahead = step == 0 ? 0 : time * step / steps;
      const Frame frame = frame_ahead(*scene_, body, ahead);
      ++work_;
      if (!(frame * body.model->bounds).overlaps(region)) continue;
      for (const Collider& collider : body.model->drawn_colliders()) {
        visit(collider.convex, frame * body.collider_frame(collider));
      }
    }
  }
}

std::optional<double> Clearance::cast_ray(Vec3 from, Vec3 path, Ground ground) {
  const Bounds region = Bounds{from, from}.swept(path).grown(1e-6);
  double first = 2;
  for (const StaticGeometry::FixedMesh& fixed : scene_->statics.meshes) {
    for_each_triangle(fixed, region, [&](const Corners& corners) {
      first = std::min(first, triangle_crossing(corners, from, path).value_or(first));
    });
  }
  const auto meet = [&](const Convex& convex, const Frame& frame) {
    work_ += convex_test_work;
    first = std::min(first, solid_crossing({convex, frame}, from, path).value_or(first));
  };
  for_each_fixed_convex(region, meet);
  if (ground == Ground::any) for_each_moving(region, 0, meet);
  return first < 2 ? std::optional(first) : std::nullopt;
}

std::optional<double> Clearance::ground_height(Vec3 point, const Section& road, Ground ground) {
  // The car must be put where a checkpoint would count it as on the road.
  const double depth = race_constant("CHECKPOINT_MARGIN") * road.width;
  const double top = std::min(depth, highest_ground);
  const double span = top + depth;
  const std::optional<double> share = cast_ray(point + road.up * top, road.up * -span, ground);
  return share ? std::optional(top - *share * span) : std::nullopt;
}

bool Clearance::is_on_open_road(const Section& road, double aside, Ground ground) {
  const Vec3 spot = road.centre + road.right * aside;
  const std::optional<double> height = ground_height(spot, road, ground);
  if (!height) return false;
  const Vec3 middle = spot + road.up * (*height + car_middle_height);
  bool is_inside = false;
  for_each_fixed_convex({middle, middle}, [&](const Convex& convex, const Frame& frame) {
    is_inside = is_inside || separate({ray_tip(), {{}, middle}}, {convex, frame}).gap < 0;
  });
  return !is_inside && !is_out(middle) && !is_enclosed(middle);
}

bool Clearance::is_lane_blocked(const Section& road, double aside, double length) {
  const Vec3 spot = road.centre + road.right * aside;
  const std::optional<double> height = ground_height(spot, road, Ground::fixed);
  if (!height) return false;
  const Vec3 end = spot + road.up * (std::max(*height, 0.0) + 2 * car_middle_height);
  return cast_ray(end - road.forward * length, road.forward * length, Ground::any).has_value();
}

bool Clearance::has_road(const Section& road) {
  return std::ranges::any_of(std::array{0.0, -0.4, 0.4, -0.8, 0.8}, [&](double side) {
    return ground_height(road.across(side), road, Ground::fixed).has_value() &&
           !is_out(road.across(side) + road.up * car_middle_height);
  });
}

bool Clearance::is_out(Vec3 point) {
  if (!scene_->zones.acts_on_cars()) return false;
  StepCounters counters;
  const bool out = scene_->zones.visit(point, point, counters).out;
  work_ += counters.work;
  return out;
}

std::optional<Pose> Clearance::settle(std::size_t car, const Pose& pose, const Section& road,
                                      Ground ground) {
  // A least-squares plane through the ground's heights, over the car's X and Z. The small terms
  // keep it level along a line that has no spread of tires.
  Mat3 sums = diagonal({0, 1e-6, 1e-6});
  Vec3 moments;
  SmallList<Vec3, 64> touches;
  for (const Vec3 tire : tires_[car]) {
    const auto height = ground_height(pose * tire - road.up * standing_gap, road, ground);
    if (!height) return std::nullopt;
    const Vec3 terms{1, tire.x, tire.z};
    sums = sums + outer(terms, terms);
    moments += terms * *height;
    touches.push_back({tire.x, *height, tire.z});
  }

  Pose settled = pose;
  if (std::ranges::any_of(touches, [](Vec3 at) { return std::abs(at.y) > standing_gap / 2; })) {
    const Vec3 plane = solve(sums, moments);
    const Vec3 slope{plane.y, 0, plane.z};
    Bounds rest;
    for (const Vec3 at : touches) rest.add(Vec3{0, at.y - dot(slope, at), 0});
    if (!(length(slope) <= most_ground_slope && rest.half().y <= most_ground_warp / 2)) {
      return std::nullopt;
    }
    const Vec3 up = normalized(Vec3{0, 1, 0} - slope);
    const Vec3 right = normalized(across({1, 0, 0}, up));
    const Quat tilt = rotation_to_axes(right, up, cross(right, up));
    const Vec3 pivot{0, tires_[car].front().y, 0};
    settled = pose * Pose{pivot + Vec3{0, rest.upper.y, 0} - rotate(tilt, pivot), tilt};
  }
  const Vec3 centre_of_mass = settled * scene_->articulations[car].model->origin;
  return is_out(centre_of_mass) || hits_fixed(car, settled) ? std::nullopt : std::optional(settled);
}

bool Clearance::hits(const Model& car, const Solid& solid, double gap) {
  const Bounds near = solid.bounds().grown(gap);
  if (!near.overlaps(car.bounds)) return false;
  work_ += car.drawn / 4;
  return std::ranges::any_of(car.drawn_colliders(), [&](const Collider& collider) {
    if (!near.overlaps(collider.bounds)) return false;
    work_ += convex_test_work;
    if (!collider.turns) return separate({collider.convex, collider.frame}, solid, gap).gap < gap;
    // Whatever the angle of its wheel, it is within its bounds.
    const Convex box{.kind = Convex::Kind::box,
                     .half = collider.bounds.half(),
                     .reach = length(collider.bounds.half())};
    return separate({box, {{}, collider.bounds.centre()}}, solid, gap).gap < gap;
  });
}

bool Clearance::hits_fixed(std::size_t car, const Pose& pose) {
  const Model& model = scene_->articulations[car].whole_model();
  const Frame frame = model_frame(model, pose);
  const Bounds region = frame * model.bounds;
  bool hit = false;
  for (const StaticGeometry::FixedMesh& fixed : scene_->statics.meshes) {
    for_each_triangle(fixed, region, [&](Corners corners) {
      for (Vec3& corner : corners) corner = to_local(frame, corner);
      hit = hit || hits(model, Solid(corners), 0);
    });
  }
  for_each_fixed_convex(region, [&](const Convex& convex, const Frame& at) {
    hit = hit || hits(model, {convex, to_local(frame, at)}, 0);
  });
  return hit;
}

bool Clearance::is_clear_of_moving(std::size_t car, const Pose& pose, double gap, double time) {
  const Model& model = scene_->articulations[car].whole_model();
  const Frame frame = model_frame(model, pose);
  bool hit = false;
  for_each_moving((frame * model.bounds).grown(gap), time,
                  [&](const Convex& convex, const Frame& at) {
                    hit = hit || hits(model, {convex, to_local(frame, at)}, gap);
                  });
  return !hit;
}

/// How many more faces a ray from the point leaves by than it enters by.
int Clearance::winding_number(const StaticGeometry::FixedMesh& fixed, Vec3 point, Vec3 direction) {
  const Bounds bounds = fixed.frame * TriangleMesh::of(fixed.mesh).bounds();
  const Vec3 path = direction * (bounds.extent(direction) - dot(point, direction) + 1);
  int count = 0;
  for_each_triangle(fixed, Bounds{point, point}.swept(path), [&](const Corners& corners) {
    if (!triangle_crossing(corners, point, path)) return;
    count += dot(cross(corners[1] - corners[0], corners[2] - corners[0]), path) > 0 ? 1 : -1;
  });
  return count;
}

bool Clearance::is_enclosed(Vec3 point) {
  // Off any round figure, so that no ray runs along an edge. A solid may lack its underside.
  point += Vec3{1.37e-4, 0.71e-4, 2.93e-4};
  constexpr std::array<Vec3, 5> rays{{{0, 1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}}};
  return std::ranges::any_of(scene_->statics.meshes, [&](const StaticGeometry::FixedMesh& fixed) {
    ++work_;
    return (fixed.frame * TriangleMesh::of(fixed.mesh).bounds()).contains({point, point}) &&
           std::ranges::all_of(rays,
                               [&](Vec3 ray) { return winding_number(fixed, point, ray) > 0; });
  });
}

}  // namespace pitwall

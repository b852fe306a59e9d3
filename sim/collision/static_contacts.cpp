#include "sim/collision/static_contacts.hpp"

namespace pitwall {
namespace {

constexpr double similar_normal = 1 - 1.5e-4;  // The cosine of 1 deg.
constexpr double same_surface = 0.7;           // The cosine of 45 deg.
constexpr double flush = 2e-6;

/// How far the solid travels before a gap of `gap` along `normal` has closed; nothing if it stays.
Vec3 travel_to_plane(const ShapeMotion& motion, Vec3 normal, double gap) {
  const double closing = -dot(motion.travel, normal);
  return gap > flush && closing > gap ? motion.travel * (gap / closing) : Vec3{};
}

}  // namespace

StaticContacts::StaticContacts() {
  const auto reserve = [](std::size_t room, auto&... lists) { (lists.reserve(room), ...); };
  reserve(1024, faces_, points_, merged_);
  reserve(256, blocks_, undecided_, edges_, touches_, obstacles_, patches_);
}

void StaticContacts::look_from(const Frame& frame, const Bounds& region,
                               const StaticGeometry& statics, const NearbyStatics& nearby,
                               NearbyStatics::Scratch& scratch,
                               std::span<const std::uint32_t> ignored) {
  const auto wanted = [&](std::uint32_t body) { return std::ranges::count(ignored, body) == 0; };
  const Bounds in_world = frame * region;
  ground_.reset();
  if (statics.ground && in_world.lower.y <= 0 && wanted(*statics.ground)) {
    ground_ = {unrotate(frame.axes, {0, 1, 0}), -frame.origin.y, *statics.ground};
  }
  faces_.clear();
  const Vec3 middle = frame * region.centre();
  const Vec3 half = region.half();
  for (const NearbyStatics::Triangle triangle : nearby.triangles_in(in_world, scratch)) {
    const NearbyStatics::Planes& planes = nearby.planes(triangle);
    const std::array<Vec3, 3>& corners = nearby.corners(triangle);
    const Vec3 normal = unrotate(frame.axes, planes.normal());
    const double height = dot(planes.normal(), middle - corners[0]);
    if (std::abs(height) > dot(absolute(normal), half)) continue;
    std::array<Vec3, 3> inward;
    std::size_t edge = 0;
    for (; edge < 3; ++edge) {
      inward[edge] = unrotate(frame.axes, planes.inward(edge));
      const double outside = dot(planes.inward(edge), corners[edge] - middle);
      if (outside > dot(absolute(inward[edge]), half)) break;
    }
    if (edge < 3 || !wanted(triangle.body)) continue;
    Face& face = faces_.emplace_back();
    face.plane = {normal, dot(planes.normal(), corners[0] - frame.origin), triangle.body};
    face.inward = inward;
    for (std::size_t i = 0; i < 3; ++i) {
      face.corners[i] = to_local(frame, corners[i]);
      face.edge_offset[i] = dot(inward[i], face.corners[i]);
      face.bounds.add(face.corners[i]);
    }
    if (!face.bounds.overlaps(region)) faces_.pop_back();
  }
  tests_.planes += static_cast<int>(faces_.size());
  blocks_.clear();
  for (const std::uint32_t index : nearby.convexes()) {
    const StaticGeometry::FixedConvex& fixed = statics.convexes[index];
    if (!fixed.bounds.overlaps(in_world) || !wanted(fixed.body)) continue;
    const Solid solid(fixed.convex, to_local(frame, fixed.frame));
    blocks_.push_back({solid, solid.bounds(), fixed.body});
  }
}

std::span<const ContactPatch> StaticContacts::find(const Solid& solid, const Bounds& swept,
                                                   const ShapeMotion& motion,
                                                   const Covers& covers) {
  const Query query{solid, motion};
  touches_.clear();
  obstacles_.clear();
  points_.clear();
  undecided_.clear();
  tests_.boxes += static_cast<int>(faces_.size() + blocks_.size());
  for (const Plane& cover : covers) touches_.push_back({cover});
  if (ground_) touch_face(query, *ground_, nullptr);
  for (const Face& face : faces_) {
    if (face.may_touch(swept)) touch_face(query, face.plane.facing(solid.centre()), &face);
  }
  touch_edges(query);
  for (const Block& block : blocks_) {
    if (block.bounds.overlaps(swept)) touch_obstacle(query, block.solid, block.body);
  }
  if (touches_.empty()) return {};
  drop_buried(query);
  for (Touch& cover : std::span(touches_).first(covers.size())) cover.taken = true;
  merge_touches(query);
  return patches_;
}

bool StaticContacts::goes_on(const ContactPatch& patch, Vec3 travel) {
  tests_.boxes += static_cast<int>(patch.points.size() * (faces_.size() + blocks_.size()));
  return std::ranges::all_of(patch.points, [&](const PatchPoint& point) {
    const Vec3 end = point.position - patch.normal * point.gap + travel;
    const Bounds spot = Bounds{end, end}.grown(contact_margin);
    const auto holds = [&](const Plane& plane) {
      return std::abs(dot(plane.normal, end) - plane.offset) < contact_margin;
    };
    const auto on_face = [&](const Face& face) {
      return holds(face.plane) && face.may_touch(spot);
    };
    const auto on_block = [&](const Block& block) {
      const Vec3 local = unrotate(block.solid.axes(), end - block.solid.centre());
      return Bounds::around({}, block.solid.half()).grown(contact_margin).contains({local, local});
    };
    return (ground_ && holds(*ground_)) || std::ranges::any_of(faces_, on_face) ||
           std::ranges::any_of(blocks_, on_block);
  });
}

const Polygon& StaticContacts::Query::facing(Vec3 normal) const {
  if (normal != last_normal) last_corners = solid.feature(-normal).corners;
  last_normal = normal;
  return last_corners;
}

StaticContacts::Plane StaticContacts::Plane::facing(Vec3 point) const {
  return dot(normal, point) < offset ? Plane{-normal, -offset, body} : *this;
}

bool StaticContacts::Face::may_touch(const Bounds& box) const {
  return bounds.overlaps(box) && box.extent(inward[0]) >= edge_offset[0] &&
         box.extent(inward[1]) >= edge_offset[1] && box.extent(inward[2]) >= edge_offset[2];
}

void StaticContacts::Face::clip_to_outline(Polygon& polygon, Vec3 shift) const {
  for (std::size_t i = 0; i < 3 && !polygon.empty(); ++i) {
    clip(polygon, inward[i], edge_offset[i] - dot(inward[i], shift) - 1e-9);
  }
}

/// The common case, which needs no search: the solid's lowest part is over the face.
void StaticContacts::touch_face(const Query& query, const Plane& plane, const Face* face) {
  ++tests_.planes;
  const double gap = -query.solid.extent(-plane.normal) - plane.offset;
  if (gap > query.motion.margin(plane.normal)) return;

  Polygon corners = query.facing(plane.normal);
  // Only some corners stand for a round or many-sided face, and its lowest point may be between.
  Polygon lowest_point;
  const auto is_lowest = [&](Vec3 p) { return dot(plane.normal, p) - plane.offset <= gap + flush; };
  if (corners.size() > 4 && std::ranges::none_of(corners, is_lowest)) {
    lowest_point.push_back(query.solid.support(-plane.normal));
  }
  if (face != nullptr) {
    const Vec3 shift = travel_to_plane(query.motion, plane.normal, gap);
    face->clip_to_outline(corners, shift);
    face->clip_to_outline(lowest_point, shift);
  }
  double least = 1e300;
  for (const Vec3 p : corners) least = std::min(least, dot(plane.normal, p) - plane.offset);
  if (!lowest_point.empty() && least > gap + flush) {
    corners.push_back(lowest_point[0]);
    least = gap;
  }
  // Far below a triangle's plane, the solid may be beside the triangle and not in it.
  if (face == nullptr || (least < gap + seam_height / 2 && gap > -contact_margin)) {
    add_touch(query, plane, corners);
  } else {
    undecided_.push_back(face);
  }
}

/// True if the face lies under a plane that the solid rests on. If it is in that plane, it may
/// carry the rest of a tilted edge or face.
bool StaticContacts::touch_flush(const Query& query, const Face& face) {
  const auto covers = [&](const Touch& touch) {
    return !touch.obstacle && std::ranges::all_of(face.corners, [&](Vec3 corner) {
      return dot(touch.plane.normal, corner) <= touch.plane.offset + seam_height;
    });
  };
  const auto over = std::ranges::find_if(touches_, covers);
  if (over == touches_.end()) return false;
  const Plane plane = face.plane.facing(query.solid.centre());
  if (dot(over->plane.normal, plane.normal) < similar_normal) return true;
  Polygon corners = query.facing(plane.normal);
  face.clip_to_outline(corners, {});
  add_touch(query, plane, corners);
  return true;
}

/// True if the surface that the solid is on rises into this face, and no edge of it can be met.
bool StaticContacts::touch_slope(const Query& query, const Face& face) {
  const Plane plane = face.plane.facing(query.solid.centre());
  double sunk = 1e300;
  for (const Touch& touch : touches_) {
    if (!touch.obstacle && dot(touch.plane.normal, plane.normal) > same_surface) {
      sunk = std::min({sunk, touch.gap, 0.0});
    }
  }
  // Deeper under this plane than under its own, the solid is at the foot of a step.
  const double gap = -query.solid.extent(-plane.normal) - plane.offset;
  if (gap < sunk - flush) return false;
  Polygon arriving;
  for (const Vec3 corner : query.facing(plane.normal)) {
    Polygon path;
    path.push_back(corner);
    path.push_back(corner + query.motion.travel);
    face.clip_to_outline(path, {});
    if (path.empty()) continue;
    if (dot(plane.normal, path[0]) - plane.offset > sunk - contact_margin)
      arriving.push_back(corner);
  }
  return add_touch(query, plane, arriving) ||
         gap + contact_margin > query.motion.margin(plane.normal);
}

bool StaticContacts::add_touch(const Query& query, const Plane& plane, const Polygon& corners) {
  Touch touch{plane, 1e300, points_.size()};
  for (const Vec3 p : corners) {
    const double gap = dot(plane.normal, p) - plane.offset;
    if (gap > query.motion.margin(plane.normal)) continue;
    points_.push_back({p, gap, plane.body});
    touch.gap = std::min(touch.gap, gap);
    ++touch.count;
  }
  if (touch.count > 0) touches_.push_back(touch);
  return touch.count > 0;
}

/// How near the solid may come to the face, judged by its plane and its outline alone. Above 0, it
/// cannot touch.
double StaticContacts::clearance(const Query& query, const Face& face) {
  const Plane plane = face.plane.facing(query.solid.centre());
  double most =
      -query.solid.extent(-plane.normal) - plane.offset - query.motion.margin(plane.normal);
  for (std::size_t i = 0; i < 3; ++i) {
    const double outside = face.edge_offset[i] - query.solid.extent(face.inward[i]);
    most = std::max(most, outside - query.motion.margin(-face.inward[i]));
  }
  return most;
}

void StaticContacts::touch_edges(const Query& query) {
  edges_.clear();
  for (const Face* face : undecided_) {
    tests_.planes += 1 + static_cast<int>(touches_.size()) / 8;
    if (touch_flush(query, *face)) continue;
    const double room = clearance(query, *face);
    if (room <= 0 && !touch_slope(query, *face)) edges_.emplace_back(room, face);
  }
  if (std::ssize(edges_) > physics.shape_edges) {
    std::ranges::partial_sort(edges_, edges_.begin() + physics.shape_edges);
    edges_.resize(physics.shape_edges);
  }
  for (const auto& [room, face] : edges_)
    touch_obstacle(query, Solid(face->corners), face->plane.body);
}

void StaticContacts::touch_obstacle(const Query& query, const Solid& obstacle, std::uint32_t body) {
  int supports = 0;
  const auto meeting = cast_shape(query.solid.counting(supports), obstacle, query.motion);
  ++tests_.shapes;
  tests_.shape_work +=
      test_work(query.solid, obstacle, supports, meeting ? meeting->separation.gap : 0);
  if (!meeting) return;
  touches_.push_back({.plane = {.body = body}, .obstacle = obstacles_.size()});
  obstacles_.push_back({obstacle, *meeting});
  add_patch(query, touches_.back());
}

void StaticContacts::add_patch(const Query& query, Touch& touch) {
  const auto& [obstacle, meeting] = obstacles_[*touch.obstacle];
  const ContactPatch patch = patch_of(query.solid, obstacle, meeting, query.motion);
  touch.plane = {patch.normal, obstacle.extent(patch.normal), touch.plane.body};
  touch.gap = patch.gap();
  touch.first = points_.size();
  touch.count = patch.points.size();
  for (const PatchPoint& point : patch.points) {
    points_.push_back({point.position, point.gap, touch.plane.body});
  }
}

/// True if the surface goes on from the point touched, and rises through the contact's plane: the
/// solid would meet that first.
bool StaticContacts::is_inner_edge(const Touch& touch, Vec3 point, Vec3 face_normal) const {
  return std::ranges::any_of(faces_, [&](const Face& face) {
    if (std::abs(dot(face.plane.normal, face_normal)) < same_surface ||
        std::abs(dot(face.plane.normal, point) - face.plane.offset) > seam_height) {
      return false;
    }
    bool rises = false;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 to_corner = face.corners[i] - point;
      if (dot(face.inward[i], to_corner) > seam_height) return false;
      rises = rises || dot(touch.plane.normal, to_corner) > seam_height;
    }
    return rises;
  });
}

/// The foot of a slope is buried, though its face is not: only that face may push.
void StaticContacts::level_edge(const Query& query, Touch& touch) {
  auto& [obstacle, meeting] = obstacles_[*touch.obstacle];
  Separation& found = meeting.separation;
  const Vec3 normal = obstacle.flat_normal(found.normal);
  if (dot(normal, found.normal) > same_normal) return;
  const Vec3 point = found.point - found.normal * found.gap;
  bool buried = false;
  double least_gap = found.gap;
  for (const Touch& other : touches_) {
    if (other.obstacle) continue;
    buried = buried || dot(other.plane.normal, point) <= other.plane.offset + seam_height;
    least_gap = std::min(least_gap, other.gap);
  }
  if (!buried && !is_inner_edge(touch, point, normal)) return;
  const double gap = gap_along(query.solid.moved(meeting.shift), obstacle, normal);
  touch.taken = gap < least_gap - 2 * seam_height;
  if (touch.taken) return;
  found = {normal, gap, found.point};
  add_patch(query, touch);
  // A push on a round shape must go through its axis, or its spin would seem to be an approach.
  const Polygon side = query.solid.feature(-normal).corners;
  if (side.size() > 2) return;
  touch.first = points_.size();
  touch.count = side.size();
  const double lowest = -query.solid.extent(-normal);
  for (const Vec3 p : side) {
    points_.push_back({p, touch.gap + dot(p, normal) - lowest, touch.plane.body});
  }
}

void StaticContacts::drop_buried(const Query& query) {
  const auto buries = [&](const Touch& over, const Touch& under) {
    return under.obstacle && obstacles_[*under.obstacle].solid.extent(over.plane.normal) <=
                                 over.plane.offset + seam_height;
  };
  for (Touch& touch : touches_) {
    if (!touch.obstacle) continue;
    touch.taken = std::ranges::any_of(touches_, [&](const Touch& other) {
      return !other.taken && dot(touch.plane.normal, other.plane.normal) <= same_normal &&
             buries(other, touch) && (!buries(touch, other) || other.gap <= touch.gap);
    });
    if (!touch.taken) level_edge(query, touch);
  }
}

/// Half of the patches are the nearest now, and half those that the motion would go deepest into.
void StaticContacts::merge_touches(const Query& query) {
  patches_.clear();
  while (std::ssize(patches_) < physics.shape_manifolds) {
    const Vec3 travel =
        std::ssize(patches_) < physics.shape_manifolds / 2 ? Vec3{} : query.motion.travel;
    const auto gap_of = [&](const Touch& touch) {
      return touch.gap + dot(travel, touch.plane.normal);
    };
    const Touch* deepest = nullptr;
    for (const Touch& touch : touches_) {
      if (!touch.taken && (deepest == nullptr || gap_of(touch) < gap_of(*deepest)))
        deepest = &touch;
    }
    if (deepest == nullptr) return;
    ContactPatch& patch = patches_.emplace_back();
    patch.normal = deepest->plane.normal;
    merged_.clear();
    for (Touch& touch : touches_) {
      if (touch.taken || dot(touch.plane.normal, patch.normal) < same_normal) continue;
      touch.taken = true;
      for (std::size_t i = 0; i < touch.count; ++i) merged_.push_back(points_[touch.first + i]);
    }
    choose_points(merged_, patch);
  }
}

}  // namespace pitwall

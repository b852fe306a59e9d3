#pragma once

#include <span>
#include <utility>
#include <vector>

#include "sim/collision/nearby_statics.hpp"
#include "sim/collision/shape_cast.hpp"

namespace pitwall {

/// The cosine of 0.1 deg. Contacts whose normals are closer are on one plane.
inline constexpr double same_normal = 1 - 1.5e-6;

/// Finds where the colliders of one body touch the static geometry, in that body's frame.
///
/// A seam must not be felt, whether or not the mesh is welded there. So every contact's plane
/// buries what lies beneath it, and contacts that share a normal become one patch.
class StaticContacts {
 public:
  struct Plane {
    Vec3 normal;
    double offset = 0;
    std::uint32_t body = 0;

    [[nodiscard]] Plane facing(Vec3 point) const;
  };
  /// Planes that the solid rests on, which belong to moving bodies. They bury too.
  using Covers = SmallList<Plane, 4>;
  struct Tests {
    int boxes = 0;
    int planes = 0;
    int shapes = 0;
    int shape_work = 0;
  };

  StaticContacts();

  /// Brings the static geometry that meets `region`, a box in `frame`, into that frame. `ignored`
  /// lists bodies to leave out.
  void look_from(const Frame& frame, const Bounds& region, const StaticGeometry& statics,
                 const NearbyStatics& nearby, NearbyStatics::Scratch& scratch,
                 std::span<const std::uint32_t> ignored);

  [[nodiscard]] bool sees_nothing() const { return !ground_ && faces_.empty() && blocks_.empty(); }

  /// `swept` holds the solid, its motion and the margin. The result lasts until the next call.
  std::span<const ContactPatch> find(const Solid& solid, const Bounds& swept,
                                     const ShapeMotion& motion, const Covers& covers);
  /// Whether there is still a surface under each point of a patch once it has slid by `travel`.
  [[nodiscard]] bool goes_on(const ContactPatch& patch, Vec3 travel);
  /// What it has tested since the last call.
  Tests take_tests() { return std::exchange(tests_, {}); }

 private:
  struct Face {
    Plane plane;
    std::array<Vec3, 3> corners;
    std::array<Vec3, 3> inward;  ///< Unit, across the edge that starts at each corner.
    Bounds bounds;

    std::array<double, 3> edge_offset{};  ///< Along `inward`.

    [[nodiscard]] bool may_touch(const Bounds& box) const;
    /// Keeps what will be over the face once moved by `shift`.
    void clip_to_outline(Polygon& polygon, Vec3 shift) const;
  };
  struct Block {
    Solid solid;
    Bounds bounds;
    std::uint32_t body = 0;
  };
  /// Points that share a plane, which has the whole solid above it.
  struct Touch {
    Plane plane;
    double gap = 0;
    std::size_t first = 0;
    std::size_t count = 0;
    std::optional<std::size_t> obstacle;  ///< Set if it may turn out to be buried.
    bool taken = false;
  };
  struct Obstacle {
    Solid solid;
    Meeting meeting;
  };
  struct Query {
    Query(const Solid& moving, const ShapeMotion& its_motion) : solid(moving), motion(its_motion) {}
    const Solid& solid;
    const ShapeMotion& motion;
    mutable Vec3 last_normal;
    mutable Polygon last_corners;

    /// The corners that face a plane. The triangles of a flat floor all ask for the same ones.
    [[nodiscard]] const Polygon& facing(Vec3 normal) const;
  };

  void touch_face(const Query& query, const Plane& plane, const Face* face);
  bool touch_flush(const Query& query, const Face& face);
  bool touch_slope(const Query& query, const Face& face);
  /// False if no corner is within the margin.
  bool add_touch(const Query& query, const Plane& plane, const Polygon& corners);
  [[nodiscard]] static double clearance(const Query& query, const Face& face);
  void touch_edges(const Query& query);
  void touch_obstacle(const Query& query, const Solid& obstacle, std::uint32_t body);
  void add_patch(const Query& query, Touch& touch);
  [[nodiscard]] bool is_inner_edge(const Touch& touch, Vec3 point, Vec3 face_normal) const;
  void level_edge(const Query& query, Touch& touch);
  void drop_buried(const Query& query);
  void merge_touches(const Query& query);

  Tests tests_;
  std::optional<Plane> ground_;
  std::vector<Face> faces_;
  std::vector<Block> blocks_;

  std::vector<const Face*> undecided_;
  std::vector<std::pair<double, const Face*>> edges_;  ///< With their clearances.
  std::vector<Touch> touches_;
  std::vector<Obstacle> obstacles_;
  std::vector<PatchPoint> points_;
  std::vector<PatchPoint> merged_;
  std::vector<ContactPatch> patches_;
};

}  // namespace pitwall

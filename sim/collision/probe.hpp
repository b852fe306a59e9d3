// The quick way to touch the static geometry, for a body that rolls on smooth surfaces.
//
// A cylinder on its side touches by the two ends of a line. Each end takes the planes of the
// triangles under it at the start and at the end of its path, and a `SurfaceCurve` joins the two.
// So a wheel has one manifold across any seam or crease, and its normal never jumps. Whatever else
// is near a collider, be it an edge, a step or a second surface, leaves it `unsure`, and
// StaticContacts then looks at it.
#pragma once

#include <span>
#include <vector>

#include "sim/collision/contact_patch.hpp"
#include "sim/collision/nearby_statics.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/math/lanes.hpp"

namespace pitwall {

/// Up to eight colliders of one body, in its frame.
struct ProbeBlock {
  int lanes = 0;
  Triple<Column> centre{};
  Triple<Column> half{};  ///< Of a box that holds it.
  Triple<Column> axis{};
  Column half_length{};
  Column radius{};  ///< 0 unless it is a cylinder that always looks the same.
  Column reach{};   ///< From its centre to a corner of its box.
  Column offset{};  ///< From the body's origin to its centre.

  void add(const Bounds& bounds, Vec3 cylinder_axis, double cylinder_half_length,
           double cylinder_radius);
};

/// A triangle in the body's frame: its plane, then its three edges facing inward. A point p is
/// `x p.x + y p.y + z p.z - offset` above each.
struct ProbeFace {
  Four x, y, z, offset;
  float body;
  float surface;
};

struct ProbeQuery {
  const ProbeFace* faces;
  int face_count;
  Float3 velocity;  ///< Of the body's origin.
  Float3 spin;
  float step;
  float turn;  ///< In the step.
};

/// What one collider found. Its points are in the order of policy 1, and one that it lacks is 0.
struct Probe {
  static constexpr float unsure = -1;

  struct Finding {
    Float3 normal;
    float points;  ///< 0, 1, 2 or `unsure`.
  };
  struct Details {
    float approach[2];
    float body[2];  ///< Of the static geometry.
  };
  Finding finding;
  SurfaceCurve curve;
  LanePoint points[2];
  Details details;
};

/// Fills eight probes for the block.
using ProbeKernel = void (*)(const ProbeBlock&, const ProbeQuery&, Probe*);

inline constexpr double probe_slack = physics.probe_slack;

/// The ground and the triangles that meet `region`, a box in `frame` that `in_world` holds.
std::span<const ProbeFace> find_probe_faces(const Frame& frame, const Bounds& region,
                                            const Bounds& in_world, const StaticGeometry& statics,
                                            const NearbyStatics& nearby,
                                            NearbyStatics::Scratch& scratch,
                                            std::vector<ProbeFace>& room);

}  // namespace pitwall

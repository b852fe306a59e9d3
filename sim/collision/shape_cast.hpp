#pragma once

#include <optional>

#include "sim/collision/contact_patch.hpp"
#include "sim/collision/physics_settings.hpp"
#include "sim/collision/separation.hpp"

namespace pitwall {

inline constexpr double contact_margin = physics.contact_margin;
inline constexpr double seam_height = physics.seam_height;

/// How solid a moves relative to b during a step.
struct ShapeMotion {
  Vec3 travel;       ///< Of its centre.
  double swing = 0;  ///< The most that turning moves either surface.

  /// The widest gap along `normal` that still makes a contact.
  [[nodiscard]] double margin(Vec3 normal) const {
    return contact_margin + swing + std::max(0.0, -dot(travel, normal));
  }
};

/// Where a first meets b on its way. If it misses, where it starts.
struct Meeting {
  Separation separation;  ///< With a moved by `shift`.
  Vec3 shift;
  bool hits = false;
};

/// Empty if the two neither meet nor start within the margin.
std::optional<Meeting> cast_shape(const Solid& a, const Solid& b, const ShapeMotion& motion);

/// The points of that meeting, on a as it starts, with their gaps at the start.
ContactPatch patch_of(const Solid& a, const Solid& b, const Meeting& meeting,
                      const ShapeMotion& motion);

/// Those two in one, for less work.
std::optional<ContactPatch> swept_patch(const Solid& a, const Solid& b, const ShapeMotion& motion);

}  // namespace pitwall

// A shape that slides on one body must not catch on the edge of another that is flush with it.
// `StaticContacts` sees to that within the static geometry, and these across moving bodies.
#pragma once

#include <span>

#include "sim/collision/static_contacts.hpp"
#include "sim/dynamics/articulation.hpp"

namespace pitwall {

/// The faces of moving bodies that one of the slider's colliders rests on, in the slider's frame.
StaticContacts::Covers supporting_faces(std::span<const Articulation> articulations, int slider,
                                        int collider, std::span<const Manifold> pairs);

/// Empties each manifold between the slider and a moving shape that lies under a plane on which the
/// same collider rests, and will for `horizon` seconds.
void bury_flush_shapes(std::span<const Articulation> articulations, int slider,
                       const MemberManifolds& found, double horizon);

}  // namespace pitwall

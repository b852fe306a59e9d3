#pragma once

#include "sim/collision/contact_patch.hpp"

namespace pitwall {

/// Puts a patch's points, given in the frame of their body, in the order that they are solved in.
/// Policy 0 sorts by world x, y, z. Policy 1 reads only the body's frame, so no heading changes the
/// order, and a mirror image has the same order or its reverse.
void order_points(ContactPatch& patch, const Mat3& body_axes, int order_policy);

/// Policy 0's order.
bool first_in_world(Vec3 a, Vec3 b, const Mat3& body_axes);

}  // namespace pitwall

#pragma once

#include <span>

#include "sim/dynamics/assembly.hpp"

namespace pitwall {

/// Gives each force of the owner's last step to the manifold and the point that are now most like
/// its own.
void recall_forces(const Assembly& assembly, int owner, const MemberManifolds& found);

/// Adds a solved manifold to its owner's contacts. The force of an impact is gone by the next step,
/// so after one no force is carried that is greater than before.
void remember(const Manifold& manifold, bool impact, Assembly& owner);

}  // namespace pitwall

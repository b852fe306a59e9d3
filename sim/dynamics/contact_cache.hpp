#pragma once

#include "sim/dynamics/articulation.hpp"
#include "sim/dynamics/contact_batch.hpp"

namespace pitwall {

/// Gives each force in the owner's cache to the manifold and the point that are now most like its
/// own.
void warm_start_from_cache(const Articulation& articulation, int owner,
                           const MemberManifolds& found);

/// Adds a solved lane to its owner's cache, and to its impacts if it took a blow.
void cache_contact(const ContactBatch& batch, int lane, Articulation& owner);

}  // namespace pitwall

#pragma once

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/result.hpp"
#include "pitwall/sim/snapshot.hpp"

namespace pitwall {

/// The snapshot as a file holds it: versioned, and ending in a checksum.
Bytes encode_snapshot(const Snapshot& snapshot);

/// Refuses bytes that are cut off, changed or not a snapshot. Whether it fits a world is for
/// `Race::restore` to say.
Result<Snapshot> decode_snapshot(ByteView bytes);

}  // namespace pitwall

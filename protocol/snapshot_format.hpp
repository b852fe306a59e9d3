#pragma once

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// Whether the bytes begin as a snapshot does, however damaged the rest.
bool looks_like_snapshot(ByteView bytes);

}  // namespace pitwall

#pragma once

#include "pitwall/protocol/bytes.hpp"

namespace pitwall {

/// SHA-256 of `first` followed by `second`. Native builds take it from libsodium; a target without
/// that library links a definition of its own.
Digest sha256(ByteView first, ByteView second = {});

}  // namespace pitwall

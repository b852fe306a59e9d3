#pragma once

#include "pitwall/protocol/receipt.hpp"
#include "protocol/little_endian.hpp"

namespace pitwall {

/// All of a receipt but the signature that follows it.
Bytes receipt_message(const Receipt& receipt, const PublicKey& signer);

}  // namespace pitwall

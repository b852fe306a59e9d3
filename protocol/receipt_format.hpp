#pragma once

#include "pitwall/protocol/receipt.hpp"
#include "protocol/signing.hpp"

namespace pitwall {

/// Covers the physics version, seed, laps, rounds, track, cars, player ids, rules and grid.
std::array<std::uint8_t, 16> setup_digest(const MatchSetup& setup);

/// The bytes that a client keeps. A file of receipts is these, one after another. Native builds
/// only.
Bytes sign_receipt(const Receipt& receipt, const SigningKey& key);

/// All of a receipt but the signature that follows it.
Bytes receipt_message(const Receipt& receipt, const PublicKey& signer);

}  // namespace pitwall

#pragma once

#include "pitwall/client/verifier.hpp"

namespace pitwall {

/// What ends a verification.
struct Finding {
  Verdict verdict;
  std::string reason;
  std::optional<std::uint32_t> frame;
};
using MaybeFinding = std::optional<Finding>;

/// Holds a replay to the receipts that its server gave out.
class ReceiptAudit {
 public:
  /// Keeps the receipts of this match. Each must be signed by one of `keys`.
  MaybeFinding begin(std::span<const SignedReceipt> receipts, const MatchSetup& setup,
                     std::span<const PublicKey> keys);
  /// Call once each frame has run, in order.
  MaybeFinding check_frame(const Race& race, std::span<const RecordedInput> inputs);
  /// Receipts that remain are for frames that the replay lacks, which only a crash excuses.
  [[nodiscard]] MaybeFinding check_end(std::uint32_t frames, bool crashed) const;

  [[nodiscard]] std::size_t borne_out() const { return next_; }

 private:
  std::vector<Receipt> receipts_;  ///< In order of frame.
  std::size_t next_ = 0;
};

}  // namespace pitwall

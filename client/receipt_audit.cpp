#include "client/receipt_audit.hpp"

#include <algorithm>

#include "protocol/receipt_format.hpp"

namespace pitwall {
namespace {

std::string receipt_subject(const RecordedInput& recorded) {
  const Input& input = recorded.input;
  return "the server signed for seat " + std::to_string(input.seat) + "'s " +
         (input.action == Action::release ? "release of " : "press of ") +
         std::string(skill_names[static_cast<std::size_t>(input.skill)]) + " on frame " +
         std::to_string(recorded.frame);
}

/// What a replay's frame says against the receipt, or null.
const char* contradiction(const Receipt& receipt, std::span<const RecordedInput> inputs,
                          std::uint64_t hash) {
  if (std::ranges::find(inputs, receipt.input.input, &RecordedInput::input) == inputs.end()) {
    return "the replay lacks it";
  }
  if (receipt.hash != hash) return "by then the replay's race is another";
  if (std::ranges::find(inputs, receipt.input) == inputs.end()) {
    return "the replay gives it another asked frame, arrival or effect";
  }
  return nullptr;
}

}  // namespace

MaybeFinding ReceiptAudit::begin(std::span<const SignedReceipt> receipts, const MatchSetup& setup,
                                 std::span<const PublicKey> keys) {
  for (const auto& [receipt, signer] : receipts) {
    if (receipt.match_id != setup.match_id) continue;
    // Anyone can make a key, so a stranger's receipt says nothing against the replay.
    if (std::ranges::find(keys, signer) == keys.end()) {
      return Finding{Verdict::unusable, "a receipt is signed by key " + key_id(signer) +
                                            ", which neither signed the replay nor was given"};
    }
    receipts_.push_back(receipt);
  }
  if (receipts_.empty()) {
    return Finding{Verdict::unusable, "none of the receipts is of match \"" + setup.match_id + '"'};
  }
  const auto digest = setup_digest(setup);
  if (std::ranges::any_of(receipts_, [&](const Receipt& each) { return each.setup != digest; })) {
    return Finding{Verdict::mismatch,
                   "the server signed receipts for other players, cars, track or rules", 0};
  }
  std::ranges::sort(receipts_, {}, [](const Receipt& each) { return each.input.frame; });
  return std::nullopt;
}

MaybeFinding ReceiptAudit::check_frame(const Race& race, std::span<const RecordedInput> inputs) {
  const std::uint32_t frame = race.frame() - 1;
  for (; next_ < receipts_.size() && receipts_[next_].input.frame == frame; ++next_) {
    const Receipt& receipt = receipts_[next_];
    if (const char* fault = contradiction(receipt, inputs, race.hash())) {
      return Finding{Verdict::mismatch, receipt_subject(receipt.input) + ", but " + fault, frame};
    }
  }
  return std::nullopt;
}

MaybeFinding ReceiptAudit::check_end(std::uint32_t frames, bool crashed) const {
  if (next_ == receipts_.size()) return std::nullopt;
  const std::string subject = receipt_subject(receipts_.back().input);
  if (crashed) {
    return Finding{Verdict::incomplete, subject + ", which the replay lost in a crash", frames};
  }
  return Finding{Verdict::mismatch, subject + ", but the replay ends before it", frames};
}

}  // namespace pitwall

#pragma once

#include <functional>

#include "pitwall/protocol/receipt.hpp"

namespace pitwall {

enum class Verdict {
  holds,       ///< The inputs give every recorded hash, and the recorded results.
  mismatch,    ///< The file was changed, its inputs give another race, or its signer is another.
  incomplete,  ///< It holds as far as it goes, but has no end.
  unusable,    ///< This build cannot judge it.
  untrusted,   ///< Its inputs give its race, but it claims a match that no trusted key vouches for.
};
std::string_view verdict_name(Verdict verdict);

/// What a replay must agree with, beside its own simulation.
struct Expectations {
  /// If there are any, each key that signed the replay must be among them.
  std::vector<PublicKey> keys;
  /// Those of other matches are ignored, but one at least must be of this one.
  std::optional<std::vector<SignedReceipt>> receipts;
  /// If there are no `keys`: a replay that claims a match is `untrusted` unless it is signed, and
  /// only by these.
  std::vector<PublicKey> trusted;
  /// If there are no `keys`: no replay is `untrusted`.
  bool any_signer = false;
};

/// Whether it has a match id or a player's seat, which a race run offline never has.
bool claims_a_match(const MatchSetup& setup);
/// Whether there is a signer, and each is among `keys`.
bool signed_only_by(std::span<const PublicKey> signers, std::span<const PublicKey> keys);

/// What the simulation gave, up to where it stopped. None of it is the file's own claim, except
/// `setup`, `abort_reason`, `recovered` and how long each player was away.
struct Verification {
  Verdict verdict = Verdict::unusable;
  std::string reason;                  ///< Unless it holds.
  std::optional<std::uint32_t> frame;  ///< Where it fails.
  std::uint32_t frames = 0;
  std::optional<std::uint64_t> hash;
  std::vector<Standing> standings;
  std::vector<SeatResult> seats;  ///< By seat.
  MatchSetup setup;
  std::string track_name;
  std::string rules_name;
  std::vector<std::string> car_names;       ///< By seat.
  std::optional<std::string> abort_reason;  ///< If the replay ends before its race did.
  bool recovered = false;                   ///< Its end was written after a crash.
  std::vector<PublicKey> signers;           ///< None if it is unsigned.
  bool signer_checked = false;  ///< Its signatures are sound, and by expected or trusted keys.
  std::optional<std::size_t> receipts;  ///< How many it bore out, if any were given.
};

/// Simulates a replay again from its inputs, a little at a time.
class Verifier {
 public:
  /// `file` must outlive the verifier.
  explicit Verifier(ByteView file, Expectations expected = {});
  Verifier(Verifier&&) noexcept;
  Verifier& operator=(Verifier&&) noexcept;
  ~Verifier();

  /// Checks one more record, which is under a second of the race. Gives the verdict once
  /// there is one.
  std::optional<Verification> advance();
  /// From now on, `observer` sees the race after each frame that is simulated.
  void observe(std::function<void(const Race&)> observer);
  /// As far as it has been checked. Null until the replay has described it.
  [[nodiscard]] const Race* race() const;
  /// The share of the file that has been checked, from 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  class Rerun;
  std::unique_ptr<Rerun> rerun_;
};

/// All at once. `cancelled` is asked before each record.
Verification verify_replay(ByteView file, Expectations expected = {},
                           const std::function<bool()>& cancelled = {});

}  // namespace pitwall

#include "server/cli/verdict.hpp"

#include <fmt/core.h>

#include "server/base/files.hpp"
#include "server/base/log.hpp"
#include "server/cli/results.hpp"
#include "server/dispute/wording.hpp"
#include "server/storage/replay_folder.hpp"
#include "server/storage/reports.hpp"
#include "server/storage/state_folder.hpp"

namespace pitwall::cli {

void TrustFlags::declare(Flags& flags) {
  flags.list("--key", "PUBLIC_KEY", keys_,
             "A key that must have signed it, in hexadecimal, as the answer of GET /v1/key, or as "
             "a file of keys; may be repeated "
             "[the keys that this user trusts]");
  flags.toggle("--any-signer", any_signer_,
               "Without --key, accept a match whoever signed it, or if nobody did");
  flags.list(
      "--receipts", "FILE", receipts_,
      "Receipts that a player's client kept, which the replay must agree with; may be repeated");
}

Expectations TrustFlags::load() const {
  Expectations expected{.any_signer = any_signer_};
  if (keys_.empty()) expected.trusted = or_fail(keys_trusted_by_user());
  for (const std::string& argument : keys_) {
    // An unset variable in a script must not turn the check off.
    if (argument.empty()) throw Failure("--key is empty");
    const Result<std::vector<PublicKey>> keys = load_public_keys(argument);
    if (!keys) throw Failure("--key " + keys.error().message());
    expected.keys.insert(expected.keys.end(), keys->begin(), keys->end());
  }
  if (!receipts_.empty()) expected.receipts.emplace();
  for (const std::string& path : receipts_) {
    const Result<Bytes> file = read_file(path);
    if (!file) throw Failure("--receipts " + file.error().message());
    const Result<std::vector<SignedReceipt>> kept = read_receipts(*file);
    if (!kept) throw Failure(fmt::format("--receipts {}: {}", path, kept.error().cause));
    expected.receipts->insert(expected.receipts->end(), kept->begin(), kept->end());
  }
  return expected;
}

Verification verify_file(const std::string& path, const Expectations& expected) {
  const Result<Bytes> file = read_replay_file(path);
  if (!file) return {.reason = file.error().cause};
  return verify_replay(*file, expected);
}

std::string describe_verdict(const std::string& path, const Verification& verification) {
  const Verification& v = verification;
  std::string line = fmt::format("{}: {}", path, verdict_name(v.verdict));
  if (v.frame) line += fmt::format(" at frame {}", *v.frame);
  line += v.verdict == Verdict::holds
              ? fmt::format(": {} frames, hash {}", v.frames, hash_to_hex(*v.hash))
              : ": " + v.reason;
  if (v.verdict == Verdict::mismatch || v.verdict == Verdict::unusable) return printable(line);
  line += v.verdict == Verdict::untrusted ? "; if you know its server, give that key with --key"
                                          : "; " + signer_words(v);
  // A file's name proves nothing, and anyone can record a race that holds.
  if (!claims_a_match(v.setup)) line += "; it is an offline race, not a match";
  if (v.receipts) line += "; it bears out " + counted(*v.receipts, "receipt");
  if (v.recovered) line += "; sealed after a crash";
  if (v.abort_reason) line += "; the match was aborted: " + *v.abort_reason;
  return printable(line);
}

std::string describe_race(const Verification& verification) {
  const MatchSetup& setup = verification.setup;
  const std::string rules =
      setup.rules ? fmt::format("Rules: {} (sha256 {})\n", printable(verification.rules_name),
                                short_hash(*setup.rules))
                  : "";
  return fmt::format("{} (sha256 {}), {}, {}, seed {}\n{}{}", printable(verification.track_name),
                     short_hash(setup.track), counted(setup.laps, "lap"),
                     counted(setup.rounds, "round"), setup.seed, rules,
                     results_table(verification.standings, verification.car_names, setup.seats));
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::untrusted) return Exit::untrusted;
  if (verdict == Verdict::holds) return Exit::done;
  if (verdict == Verdict::mismatch) return Exit::refused;
  return verdict == Verdict::incomplete ? Exit::incomplete : Exit::unusable;
}

}  // namespace pitwall::cli

#pragma once

#include "pitwall/client/verifier.hpp"
#include "server/cli/command.hpp"

namespace pitwall::cli {

/// `--key`, `--any-signer` and `--receipts`.
class TrustFlags {
 public:
  void declare(Flags& flags);
  /// Reads the files that they name, and without `--key` the keys that the user trusts.
  [[nodiscard]] Expectations load() const;
  [[nodiscard]] const std::vector<std::string>& keys() const { return keys_; }
  [[nodiscard]] const std::vector<std::string>& receipts() const { return receipts_; }

 private:
  std::vector<std::string> keys_;
  std::vector<std::string> receipts_;
  bool any_signer_ = false;
};

/// A file that cannot be read is `unusable`.
Verification verify_file(const std::string& path, const Expectations& expected);
/// One line for people.
std::string describe_verdict(const std::string& path, const Verification& verification);
/// What was raced and how it ended, for people. The race must have been simulated.
std::string describe_race(const Verification& verification);
Exit exit_for(Verdict verdict);

}  // namespace pitwall::cli

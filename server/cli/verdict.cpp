#include "server/cli/verdict.hpp"

#include <fmt/core.h>

#include "server/content/files.hpp"
#include "server/ops/log.hpp"

namespace pitwall::cli {

Verification verify_file(const std::string& path) {
  constexpr std::size_t max_replay_bytes = std::size_t{1} << 30;
  const Result<Bytes> file = read_file(path, max_replay_bytes);
  if (!file) return {.reason = file.error().cause};
  return verify_replay(*file);
}

std::string describe_verdict(const std::string& path, const Verification& verification) {
  std::string line = fmt::format("{}: {}", path, verdict_name(verification.verdict));
  if (verification.frame) line += fmt::format(" at frame {}", *verification.frame);
  if (verification.verdict != Verdict::holds) return printable(line + ": " + verification.reason);
  line += fmt::format(": {} frames, hash {}", verification.frames, hash_to_hex(*verification.hash));
  if (verification.abort_reason) line += "; the match was aborted: " + *verification.abort_reason;
  return printable(line);
}

Exit exit_for(Verdict verdict) {
  if (verdict == Verdict::holds) return Exit::done;
  if (verdict == Verdict::mismatch) return Exit::refused;
  return verdict == Verdict::incomplete ? Exit::incomplete : Exit::unusable;
}

}  // namespace pitwall::cli

#pragma once

#include <functional>

#include "pitwall/protocol/replay.hpp"

namespace pitwall {

enum class Verdict {
  holds,       ///< The inputs give every recorded hash, and the recorded results.
  mismatch,    ///< The file was changed, or its inputs give another race.
  incomplete,  ///< It holds as far as it goes, but has no end.
  unusable,    ///< This build cannot judge it.
};
std::string_view verdict_name(Verdict verdict);

/// What the simulation gave, up to where it stopped. None of it is the file's own claim, except
/// `setup` and `abort_reason`.
struct Verification {
  Verdict verdict = Verdict::unusable;
  std::string reason;                  ///< Unless it holds.
  std::optional<std::uint32_t> frame;  ///< Where it fails.
  std::uint32_t frames = 0;
  std::optional<std::uint64_t> hash;
  std::vector<Standing> standings;
  MatchSetup setup;
  std::vector<std::string> car_names;       ///< By seat.
  std::optional<std::string> abort_reason;  ///< If the replay ends before its race did.
};

/// Simulates a replay again from its inputs. `cancelled` is asked before each record.
Verification verify_replay(ByteView file, const std::function<bool()>& cancelled = {});

}  // namespace pitwall

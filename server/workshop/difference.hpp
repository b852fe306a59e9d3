#pragma once

#include <cstdint>
#include <istream>
#include <optional>
#include <string>

#include "pitwall/sim/snapshot.hpp"

namespace pitwall::cli {

/// The first place where two runs part.
struct Difference {
  std::optional<std::uint64_t> frame;
  std::optional<std::string> body;
  std::string field;
  std::string a;  ///< The exact value, or "nothing".
  std::string b;
};

/// Looks at what is pinned, then at the frame, the bodies, and the rest of the state.
std::optional<Difference> diff_snapshots(const Snapshot& a, const Snapshot& b);

struct TraceInput {
  std::string name;
  std::istream& lines;
};

struct TraceComparison {
  std::uint64_t frames_compared = 0;
  std::uint64_t frames_in_one_only = 0;
  std::optional<Difference> difference;
};

/// Compares the frames that both traces hold. Throws `Failure` for what is not a trace.
TraceComparison diff_traces(const TraceInput& a, const TraceInput& b);

}  // namespace pitwall::cli

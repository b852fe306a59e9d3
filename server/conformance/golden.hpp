#pragma once

#include <string>
#include <variant>
#include <vector>

#include "pitwall/protocol/bytes.hpp"
#include "pitwall/sim/lab.hpp"

// A golden is a run whose hashes are recorded. This file and its three sources need no I/O and no
// exceptions, so every target runs goldens with the same code.
namespace pitwall {

/// A golden of physics 1. Its archive bakes and plays it, with its own content, bots and codecs.
struct ReleasedGolden {
  /// Comes before the name that it had in its release.
  static constexpr const char* prefix = "physics-1/";
  Bytes baked;
};

struct Golden {
  std::string name;
  /// Bots play a race to its end.
  std::variant<SceneSpec, RaceSetup, ReleasedGolden> run;
};

/// For the builds of one checkout to exchange. It is not a format to keep or to take from outside.
Bytes bake_golden(const Golden& golden);
Result<Golden> unbake_golden(ByteView baked);

/// What all the bots play on the next frame.
std::vector<Input> golden_inputs(const Race& race, const RaceSetup& setup);

/// What the golden gives here, as lines of `NAME WHAT VALUE`: the SHA-256 of its baked setup, the
/// state's hash once a second with a digest of the hashes of all frames so far, and the SHA-256 of
/// the last snapshot.
Result<std::vector<std::string>> play_golden(const Golden& golden, Simd simd,
                                             const Workers& workers = {});
Result<std::vector<std::string>> play_released_golden(const ReleasedGolden& golden, Simd simd,
                                                      const Workers& workers);

}  // namespace pitwall

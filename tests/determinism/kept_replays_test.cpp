#include "pitwall/client/verifier.hpp"
#include "server/content/files.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall::samples {
namespace {

TEST_CASE("The kept replay of every physics version still holds") {
  for (std::uint32_t version = 1; version <= current_physics_version; ++version) {
    const std::string path =
        PITWALL_SOURCE_DIR "/tests/determinism/replays/physics-" + std::to_string(version) + ".pwr";
    const Verification result = verify_replay(must(read_file(path)));
    CAPTURE(path, result.reason);
    CHECK(result.verdict == Verdict::holds);
    CHECK(result.setup.physics_version == version);
  }
}

}  // namespace
}  // namespace pitwall::samples

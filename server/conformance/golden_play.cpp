#include "pitwall/client/bot_policy.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/sha256.hpp"
#include "server/conformance/golden.hpp"
#include "sim/math/bytes.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

using Lines = std::vector<std::string>;

/// `Run` is a `Lab` or a `Race`.
template <class Run, class IsOver, class Step>
Lines record_run(const Golden& golden, Run& run, IsOver is_over, Step step) {
  Lines lines{golden.name + " setup " + to_hex(sha256(bake_golden(golden)))};
  Bytes hashes;
  for (;; step()) {
    const std::uint64_t hash = run.hash();
    ByteWriter{hashes}(hash);
    if (run.frame() % frames_per_second == 0 || is_over()) {
      lines.push_back(golden.name + " frame-" + std::to_string(run.frame()) + " " +
                      hash_to_hex(hash) + "/" + hash_to_hex(hash_bytes(hashes)));
    }
    if (is_over()) break;
  }
  lines.push_back(golden.name + " snapshot " + to_hex(sha256(encode_snapshot(run.snapshot()))));
  return lines;
}

}  // namespace

std::vector<Input> golden_inputs(const Race& race, const RaceSetup& setup) {
  std::vector<Input> inputs;
  for (std::size_t seat = 0; seat < setup.cars.size(); ++seat) {
    const std::vector<Input> own = bot_inputs(race, static_cast<std::uint8_t>(seat), setup.seed);
    inputs.insert(inputs.end(), own.begin(), own.end());
  }
  return inputs;
}

Result<Lines> play_golden(const Golden& golden, Simd simd, const Workers& workers) {
  if (const auto* released = std::get_if<ReleasedGolden>(&golden.run)) {
    return play_released_golden(*released, simd, workers);
  }
  if (const auto* scene = std::get_if<SceneSpec>(&golden.run)) {
    Result<Lab> lab = Lab::create(*scene, simd);
    if (!lab) return lab.error().within(golden.name);
    lab->set_workers(workers);
    return record_run(
        golden, *lab, [&] { return lab->frame() == scene->frames; }, [&] { lab->step(); });
  }
  const RaceSetup& setup = *std::get_if<RaceSetup>(&golden.run);
  Result<Race> race = Race::create(setup, simd);
  if (!race) return race.error().within(golden.name);
  race->set_workers(workers);
  return record_run(
      golden, *race, [&] { return race->over(); },
      [&] { race->step(golden_inputs(*race, setup)); });
}

}  // namespace pitwall

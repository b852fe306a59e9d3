#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "pitwall/sim/race.hpp"

namespace pitwall {

class LabRun;

/// A skill pressed on `frame`. A hold lasts to `until`, or else to the end. A press is made again
/// whenever it is ready before `until`.
struct SceneInput {
  std::uint32_t car = 0;  ///< Index into `WorldSpec::cars`.
  Skill skill = Skill::boost;
  std::uint32_t frame = 0;
  std::optional<std::uint32_t> until;
};

struct SceneSpec {
  std::uint32_t frames = 0;
  std::uint32_t every = 1;  ///< How often a trace prints.
  WorldSpec world;
  std::optional<TrackSpec> track;  ///< If it has a gravity, that is the world's.
  std::vector<SceneInput> inputs;
  Rules rules;                  ///< Only their skills, damage and `cars_touch` count.
  std::vector<ZoneSpec> zones;  ///< Beside the track's. A stretch among them follows its route.
};

/// Runs a scene: physics, skills and damage, with no referee.
class Lab {
 public:
  /// Runs on the simulation that the `physics_version` of the scene's config names.
  static Result<Lab> create(const SceneSpec& scene, Simd simd = Simd::best);
  Lab(Lab&&) noexcept;
  Lab& operator=(Lab&&) noexcept;
  ~Lab();

  /// Runs frame number `frame()`.
  void step();
  [[nodiscard]] std::uint32_t frame() const;
  [[nodiscard]] const World& world() const;

  void set_workers(Workers workers);

  /// Covers what a snapshot's state holds.
  [[nodiscard]] std::uint64_t hash() const;
  [[nodiscard]] Snapshot snapshot() const;
  /// With a legend, for people to inspect. It is slower.
  [[nodiscard]] Snapshot labelled_snapshot() const;
  /// On an error the lab is untouched.
  MaybeError restore(const Snapshot& snapshot);

 private:
  explicit Lab(std::unique_ptr<LabRun> run);
  std::unique_ptr<LabRun> run_;
};

}  // namespace pitwall

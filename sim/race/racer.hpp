#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/skills.hpp"

namespace pitwall {

/// All that the rules remember of one car in one round.
struct Racer {
  RacerStatus status = RacerStatus::running;
  Progress progress;
  Skills skills;
  double time_s = 0;  ///< Once it has finished.
  std::uint32_t respawns = 0;
  bool awaits_respawn = false;
  std::uint32_t best_checkpoint = 0;
  std::uint32_t failures = 0;  ///< Respawns since it last bettered `best_checkpoint`.
  double headway_mark = 0;     ///< Its distance when it last made headway.
  std::uint32_t stalled_frames = 0;
  std::uint32_t upturned_frames = 0;

  template <class Io, class Self>
  static void transfer(Io& io, Self& racer) {
    PITWALL_FIELDS(io, racer.status, racer.progress.checkpoint, racer.progress.place,
                   racer.progress.distance, racer.time_s, racer.respawns, racer.awaits_respawn,
                   racer.best_checkpoint, racer.failures, racer.headway_mark, racer.stalled_frames,
                   racer.upturned_frames);
    Skills::transfer(io, racer.skills);
  }
  [[nodiscard]] bool valid(const Checkpoints& checkpoints, const SkillRules& rules,
                           const CarSpec& car) const;

  [[nodiscard]] bool on_course() const { return status == RacerStatus::running && !awaits_respawn; }
  /// Puts it on the grid, or back on the road.
  void put_down(const Progress& at);
  /// Judges its move in a frame that began `clock_frames` after the green light.
  std::optional<RaceEvent::Kind> judge(const Checkpoints& checkpoints, Vec3 place, Vec3 up,
                                       std::uint32_t clock_frames, const RespawnRules& respawn);
  /// The last one passed, or an earlier one for a run-up if it keeps failing at the same place.
  [[nodiscard]] std::uint32_t respawn_checkpoint() const;

  /// What follows from a mishap: a respawn, or being out.
  void suffer_mishap(const RespawnRules& respawn);

 private:
  std::optional<RaceEvent::Kind> find_mishap(const Checkpoints& checkpoints, Vec3 up);
};

/// To the step at which equal times tie.
double round_time(double time_s);

/// Of one round, in the racers' order, with no points. `seats` gives each racer's seat, which
/// decides nothing.
std::vector<Standing> round_standings(std::span<const Racer> racers,
                                      std::span<const std::uint8_t> seats,
                                      const Checkpoints& checkpoints);

}  // namespace pitwall

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "pitwall/sim/race.hpp"
#include "sim/race/checkpoints.hpp"
#include "sim/race/skills.hpp"

namespace pitwall {

/// How far the search for a place to respawn has come. It goes through its stages in this order.
struct RespawnSearch {
  enum class Stage : std::uint8_t {
    find_gap,  ///< Whether a gap in the road caused the mishap.
    declared,  ///< At a place that the designer set.
    past_gap,
    clear_lane,  ///< By the last checkpoint, in a lane that is clear to beyond the mishap.
    run_up,      ///< Further back, with a run-up.
    level,       ///< On any road that is level enough.
    anywhere,    ///< On any road.
    grid,
    loose_road,  ///< On a body that can move, if there is nothing else.
  };

  /// Lane 0 is a place that was set, and the others are spread across the road.
  static constexpr std::uint32_t last_lane = 7;

  Stage stage = Stage::find_gap;
  std::uint32_t station = 0;
  std::uint32_t lane = 0;
  std::uint32_t probe = 0;
  double gap = 0;  ///< The distance to the gap's far end, if it `has_gap`.
  bool has_gap = false;
};

/// What the referee sees of a car in one frame.
struct Sighting {
  Vec3 place;
  Vec3 up{0, 1, 0};
  bool is_driving = false;  ///< It runs forward on its tires, whichever way up that is.
  bool is_in_out_zone = false;
};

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
  double reversed = 0;     ///< How far it has gone backwards, less what it has made up since.
  double put_down_at = 0;  ///< Its distance when it was last put down.
  double driven = 0;       ///< The furthest that it has been over the road since.
  RespawnSearch search;    ///< Means nothing unless it awaits a respawn.

  template <class Io, class Self>
  static void transfer(Io& io, Self& racer) {
    Progress::transfer(io, racer.progress);
    PITWALL_FIELDS(io, racer.status, racer.time_s, racer.respawns, racer.awaits_respawn,
                   racer.best_checkpoint, racer.failures, racer.headway_mark, racer.stalled_frames,
                   racer.upturned_frames, racer.reversed, racer.put_down_at, racer.driven);
    if (racer.awaits_respawn) {
      PITWALL_FIELDS(io, racer.search.stage, racer.search.station, racer.search.lane,
                     racer.search.probe, racer.search.gap, racer.search.has_gap);
    }
    Skills::transfer(io, racer.skills);
  }
  [[nodiscard]] bool valid(const Checkpoints& checkpoints, const SkillRules& rules,
                           const CarSpec& car) const;

  [[nodiscard]] bool on_course() const { return status == RacerStatus::running && !awaits_respawn; }
  /// In this round, with no rank and no points. Its race ends `allowance` m before the line.
  [[nodiscard]] Standing standing(std::uint8_t seat, const Checkpoints& checkpoints,
                                  double allowance = 0) const;
  /// Puts it on the grid, or back on the road.
  void put_down(const Progress& at);
  /// Judges its move in a frame that began `clock_frames` after the green light.
  std::optional<RaceEvent::Kind> judge(const Checkpoints& checkpoints, const Sighting& car,
                                       std::uint32_t clock_frames, const RespawnRules& respawn,
                                       double allowance = 0);

  /// What follows from a mishap: a respawn, or being out.
  void suffer_mishap(const RespawnRules& respawn);

 private:
  std::optional<RaceEvent::Kind> find_mishap(const Passage& passage, const Sighting& car,
                                             double gain, double scale);
};

/// To the step at which equal times tie.
double round_time(double time_s);

/// Ranks the standings of one round. Their seats decide nothing.
void rank_round(std::span<Standing> standings);

}  // namespace pitwall

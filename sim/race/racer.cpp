#include "sim/race/racer.hpp"

#include <algorithm>

#include "sim/race/race_constants.hpp"

namespace pitwall {

bool Racer::valid(const Checkpoints& checkpoints, const SkillRules& rules,
                  const CarSpec& car) const {
  return status <= RacerStatus::out && skills.valid(rules, car) && checkpoints.valid(progress) &&
         checkpoints.is_in_race(driven) && checkpoints.is_in_race(search.gap) &&
         search.stage <= RespawnSearch::Stage::loose_road &&
         search.lane <= RespawnSearch::last_lane && progress.checkpoint <= best_checkpoint &&
         best_checkpoint <= checkpoints.finish() &&
         (status == RacerStatus::finished) == (progress.checkpoint == checkpoints.finish()) &&
         failures <= respawns && (!awaits_respawn || failures > 0);
}

void Racer::put_down(const Progress& at) {
  progress = at;
  best_checkpoint = std::max(best_checkpoint, at.checkpoint);
  awaits_respawn = false;
  headway_mark = put_down_at = driven = at.distance;
  reversed = 0;
  stalled_frames = 0;
  upturned_frames = 0;
}

std::optional<RaceEvent::Kind> Racer::judge(const Checkpoints& checkpoints, const Sighting& car,
                                            std::uint32_t clock_frames, const RespawnRules& respawn,
                                            double allowance) {
  // Nothing that it did in this frame counts, so no lap ends by way of an out zone.
  if (car.is_in_out_zone) {
    suffer_mishap(respawn);
    return RaceEvent::Kind::off_course;
  }
  const Progress before = progress;
  const Passage passage = checkpoints.advance(progress, car.place);
  std::optional<double> finish_share = passage.finish_share;
  const double line = checkpoints.distance_to(checkpoints.finish());
  if (allowance > 0 && !finish_share && passage.is_over_road &&
      progress.distance >= line - allowance) {
    const double left = line - allowance - before.distance;
    finish_share = left > 0 ? left / (progress.distance - before.distance) : 0;
    progress = {.checkpoint = checkpoints.finish(), .place = car.place, .distance = line};
  }
  // Two ways need not agree on the distance to a place that they share.
  const double gain = progress.distance - before.distance;
  if (progress.way != before.way) headway_mark += gain;
  if (passage.is_over_road) {
    driven = std::max(driven, progress.distance);
  } else if (progress.facet >= 0) {
    // The start line counts as passed even by a car that has yet to reach it.
    driven = std::max(driven, checkpoints.last_passed(progress));
  }
  const bool new_lap =
      progress.checkpoint / checkpoints.per_lap() > best_checkpoint / checkpoints.per_lap();
  if (progress.checkpoint > best_checkpoint) {
    best_checkpoint = progress.checkpoint;
    failures = 0;
  }
  if (finish_share) {
    time_s = round_time((clock_frames + *finish_share) / frames_per_second +
                        respawns * respawn.penalty_s);
    status = RacerStatus::finished;
    return RaceEvent::Kind::finish;
  }
  if (new_lap) return RaceEvent::Kind::lap;

  const std::optional<RaceEvent::Kind> mishap =
      find_mishap(passage, car, progress.way == before.way ? gain : 0, checkpoints.scale(progress));
  if (mishap) suffer_mishap(respawn);
  return mishap;
}

void Racer::suffer_mishap(const RespawnRules& respawn) {
  if (!respawn.enabled || respawns == respawn.limit) {
    status = RacerStatus::out;
    return;
  }
  ++respawns;
  ++failures;
  awaits_respawn = true;
  search = {};
}

std::optional<RaceEvent::Kind> Racer::find_mishap(const Passage& passage, const Sighting& car,
                                                  double gain, double scale) {
  ++stalled_frames;
  if (progress.distance >= headway_mark + race_constant("RESPAWN_STUCK_HEADWAY") * scale) {
    headway_mark = progress.distance;
    stalled_frames = 0;
  }
  // A loop that is modelled beside a plain route takes a car over on its back, and backwards.
  const double upright = dot(car.up, passage.road.up);
  const bool is_upturned = upright < race_constant("RESPAWN_UPTURNED_COSINE") && !car.is_driving;
  upturned_frames = is_upturned ? upturned_frames + 1 : 0;
  if (upright > 0) reversed = std::max(reversed - gain / scale, 0.0);

  if (passage.exit == Passage::Exit::below) return RaceEvent::Kind::fell;
  if (passage.exit == Passage::Exit::beside) return RaceEvent::Kind::off_course;
  if (upturned_frames >= race_count("RESPAWN_UPTURNED_FRAMES")) return RaceEvent::Kind::upturned;
  if (reversed >= race_constant("RESPAWN_WRONG_WAY")) return RaceEvent::Kind::wrong_way;
  if (stalled_frames >= race_count("RESPAWN_STUCK_FRAMES")) return RaceEvent::Kind::stuck;
  return std::nullopt;
}

}  // namespace pitwall

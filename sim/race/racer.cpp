#include "sim/race/racer.hpp"

#include <algorithm>

#include "sim/race/race_constants.hpp"

namespace pitwall {

bool Racer::valid(const Checkpoints& checkpoints, const SkillRules& rules,
                  const CarSpec& car) const {
  return status <= RacerStatus::out && skills.valid(rules, car) &&
         progress.checkpoint <= best_checkpoint && best_checkpoint <= checkpoints.finish() &&
         (status == RacerStatus::finished) == (progress.checkpoint == checkpoints.finish()) &&
         failures <= respawns && (!awaits_respawn || failures > 0);
}

void Racer::put_down(const Progress& at) {
  progress = at;
  best_checkpoint = std::max(best_checkpoint, at.checkpoint);
  awaits_respawn = false;
  headway_mark = at.distance;
  stalled_frames = 0;
  upturned_frames = 0;
}

std::optional<RaceEvent::Kind> Racer::judge(const Checkpoints& checkpoints, Vec3 place, Vec3 up,
                                            std::uint32_t clock_frames,
                                            const RespawnRules& respawn) {
  const std::optional<double> finish_share = checkpoints.cast_shape(progress, place);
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

  const std::optional<RaceEvent::Kind> mishap = find_mishap(checkpoints, up);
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
}

std::optional<RaceEvent::Kind> Racer::find_mishap(const Checkpoints& checkpoints, Vec3 up) {
  ++stalled_frames;
  if (progress.distance >= headway_mark + race_constant("RESPAWN_STUCK_HEADWAY")) {
    headway_mark = progress.distance;
    stalled_frames = 0;
  }
  const double upright = dot(up, checkpoints.window(progress.checkpoint).up);
  upturned_frames = upright < race_constant("RESPAWN_UPTURNED_COSINE") ? upturned_frames + 1 : 0;

  if (checkpoints.has_fallen(progress)) return RaceEvent::Kind::fell;
  if (upturned_frames >= race_count("RESPAWN_UPTURNED_FRAMES")) return RaceEvent::Kind::upturned;
  if (progress.distance <= headway_mark - race_constant("RESPAWN_WRONG_WAY")) {
    return RaceEvent::Kind::wrong_way;
  }
  if (stalled_frames >= race_count("RESPAWN_STUCK_FRAMES")) return RaceEvent::Kind::stuck;
  return std::nullopt;
}

std::uint32_t Racer::respawn_checkpoint() const {
  const std::uint32_t run_up = (failures - 1) % (race_count("RESPAWN_MAX_RUN_UP") + 1);
  // Never ahead of where this try ended.
  return std::min(progress.checkpoint, best_checkpoint - std::min(run_up, best_checkpoint));
}

}  // namespace pitwall

#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "server/content/readers.hpp"
#include "tests/scenes/inputs.hpp"

namespace pitwall::test {

inline TrackSpec input_track(const std::string& name) {
  return required(load_track(input_path(name + ".track.json")));
}

/// A track from the text of its file.
inline Result<TrackSpec> track_from(const std::string& json) {
  try {
    return read_track(Field::parse({.label = "test.track.json", .text = json}, nullptr));
  } catch (const Refusal& refusal) {
    return refusal.error;
  }
}

inline Race race_of(const TrackSpec& track, const std::vector<CarSpec>& cars,
                    std::uint32_t laps = 1, std::uint64_t seed = 1) {
  return required(Race::create({.track = track, .cars = cars, .seed = seed, .laps = laps}));
}

inline std::string text_of(Vec3 at) {
  return std::to_string(at.x) + ", " + std::to_string(at.y) + ", " + std::to_string(at.z);
}

/// What happened to seat 0 in a race with no skills.
struct Drive {
  explicit Drive(Race race, std::size_t most_mishaps = 8) {
    bool waiting = false;
    while (!race.over() && (waiting || mishaps.size() < most_mishaps)) {
      race.step({});
      for (const RaceEvent& event : race.events()) {
        if (event.seat != 0 || !is_mishap(event.kind)) continue;
        UNSCOPED_INFO(event_name(event.kind) << " at " << text_of(path.back()));
        mishaps.push_back(event.kind);
        mishap_places.push_back(path.back());
        waiting = true;
      }
      if (!race.on_course(0)) continue;
      const Pose pose = race.world().car(race.grid_slot(0)).pose;
      path.push_back(pose.position);
      if (!std::exchange(waiting, false)) continue;
      UNSCOPED_INFO("put down at " << text_of(pose.position));
      respawns.push_back(pose);
    }
    const std::vector<Standing> standings = race.standings();
    result = *std::ranges::find(standings, 0, &Standing::seat);
  }

  [[nodiscard]] bool finished() const { return result.status == RacerStatus::finished; }

  std::vector<RaceEvent::Kind> mishaps;
  std::vector<Vec3> mishap_places;
  std::vector<Pose> respawns;
  std::vector<Vec3> path;
  Standing result;
};

}  // namespace pitwall::test

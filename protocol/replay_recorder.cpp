#include <algorithm>
#include <utility>

#include "pitwall/protocol/replay.hpp"

namespace pitwall {

ReplayRecorder::ReplayRecorder(const MatchSetup& setup, std::span<const Content> content) {
  begin(setup, content);
}

ReplayRecorder::ReplayRecorder(const RaceSetup& setup) {
  std::vector<Content> content{bake_track(setup.track)};
  MatchSetup match{.physics_version = setup.physics_version,
                   .seed = setup.seed,
                   .laps = setup.laps,
                   .track = content[0].ref(),
                   .rounds = setup.rounds};
  for (const CarSpec& car : setup.cars) {
    content.push_back(bake_car(car));
    match.seats.push_back({.car = content.back().ref(), .server_bot = true});
  }
  begin(match, content);
}

void ReplayRecorder::begin(const MatchSetup& setup, std::span<const Content> content) {
  records_.emplace_back(ReplayHeader{setup, offer_constants(setup.physics_version)});
  for (const ContentRef& ref : content_of(setup)) {
    const auto found = std::ranges::find(content, ref, &Content::ref);
    if (found != content.end()) records_.emplace_back(*found);
  }
}

void ReplayRecorder::record_frame(const Race& race, std::span<const AppliedInput> inputs) {
  if (!inputs.empty()) {
    open_.inputs.insert(open_.inputs.end(), inputs.begin(), inputs.end());
    open_.checks.push_back({race.frame() - 1, check_inputs(inputs), race.hash()});
  }
  for (const RaceEvent& event : race.events()) open_.events.push_back({race.frame() - 1, event});
  if (++open_.count == frames_per_record) close_frames(race);
}

void ReplayRecorder::record_frame(const Race& race, std::span<const Input> inputs) {
  std::vector<AppliedInput> applied;
  for (const Input& input : inputs) applied.push_back({race.frame() - 1, race.frame() - 1, input});
  record_frame(race, applied);
}

void ReplayRecorder::close_frames(const Race& race) {
  if (open_.count == 0) return;
  const std::uint32_t last = race.frame() - 1;
  if (open_.checks.empty() || open_.checks.back().frame != last) {
    open_.checks.push_back({last, check_inputs({}), race.hash()});
  }
  records_.emplace_back(std::exchange(open_, ReplayFrames{.first = race.frame()}));
}

MatchEnd ReplayRecorder::finish(const Race& race, const std::string& reason) {
  close_frames(race);
  MatchEnd end{.outcome = race.over() ? Outcome::finished : Outcome::aborted,
               .reason = race.over() ? std::string() : reason,
               .frames = race.frame(),
               .hash = race.hash(),
               .standings = race.standings()};
  records_.emplace_back(end);
  return end;
}

std::vector<ReplayRecord> ReplayRecorder::take_records() { return std::exchange(records_, {}); }

}  // namespace pitwall

#include "pitwall/client/replay_player.hpp"

#include "client/frame_steps.hpp"
#include "client/replay_outline.hpp"
#include "protocol/seat_tracker.hpp"

namespace pitwall {
namespace {

/// Hours of racing. It bounds the memory that a hostile file can take.
constexpr std::size_t max_loaded_bytes = std::size_t{256} << 20;
constexpr std::size_t max_passed_states = 1024;

struct ReplayGatherer {
  Replay& replay;
  std::size_t file_bytes = 0;  ///< Of the record at hand.
  std::size_t loaded_bytes = 0;

  template <class Item>
  void extend(std::vector<Item>& list, const std::vector<Item>& more) {
    list.insert(list.end(), more.begin(), more.end());
    loaded_bytes += more.size() * sizeof(Item);
  }

  void operator()(ReplayHeader& header) { replay.header = std::move(header); }
  void operator()(Content&) { replay.bytes.content += file_bytes; }
  void operator()(ReplayFrames& frames) {
    extend(replay.inputs, frames.inputs);
    extend(replay.events, frames.events);
    extend(replay.notes, frames.notes);
    replay.bytes.frames += file_bytes;
  }
  void operator()(Keyframe& keyframe) {
    loaded_bytes += sizeof keyframe + keyframe.state.size();
    replay.keyframes.push_back(std::move(keyframe));
    replay.bytes.keyframes += file_bytes;
  }
  void operator()(ReplayRecovery& recovery) { replay.recovery = recovery; }
  void operator()(ReplayPause& pause) { extend(replay.pauses, {pause}); }
  void operator()(MatchEnd& end) { replay.end = std::move(end); }
};

}  // namespace

std::span<const RecordedInput> Replay::inputs_of(std::uint32_t frame) const {
  const auto found = std::ranges::equal_range(inputs, frame, {}, &RecordedInput::frame);
  return {found.begin(), found.end()};
}

Result<Replay> load_replay(ByteView file) {
  using Status = ReplayReader::Status;
  Result<ReplayReader> reader = ReplayReader::open(file);
  if (!reader) return reader.error();
  Replay replay{.signers = reader->sound_part().signers};
  ReplayGatherer gather{replay};
  ReplayOutline outline;
  ReplayReader::Entry entry = reader->next();
  for (; entry.status == Status::intact; entry = reader->next()) {
    if (const auto fault = outline.take(*entry.record)) {
      replay.fault = fault->reason;
      break;
    }
    gather.file_bytes = entry.size;
    std::visit(gather, *entry.record);
    if (gather.loaded_bytes > max_loaded_bytes) {
      return Error{"", "unpacks to more than " + std::to_string(max_loaded_bytes) + " bytes"};
    }
  }
  const std::string place = "the record at byte " + std::to_string(entry.offset);
  if (entry.status == Status::unknown) replay.fault = "this build cannot read " + place;
  if (entry.status == Status::changed || entry.status == Status::forged) {
    replay.fault = place + " was changed";
  }
  if (!outline.setup()) {
    return Error{
        "", replay.fault.empty() ? "the file stops before its race is described" : replay.fault};
  }
  replay.setup = *outline.setup();
  replay.frames = outline.frames();
  return replay;
}

ReplayPlayer::ReplayPlayer(Replay replay, Race race)
    : replay_(std::move(replay)),
      race_(std::move(race)),
      snapshot_(race_.snapshot()),
      spacing_(frames_per_record) {
  remember(race_);
}

Result<ReplayPlayer> ReplayPlayer::create(Replay replay) {
  if (MaybeError error = check_replay_physics(replay.header)) return *std::move(error);
  Result<Race> race = Race::create(replay.setup);
  if (!race) return race.error();
  return ReplayPlayer(std::move(replay), *std::move(race));
}

void ReplayPlayer::seek(std::uint32_t frame) {
  frame = std::min(frame, replay_.frames);
  if (frame == race_.frame()) return;
  start_before(frame);
  while (race_.frame() < frame) {
    step_race(race_, replay_.inputs_of(race_.frame()));
    remember(race_);
  }
}

/// Strictly before, but for frame 0, so that a real step fills the events and contacts.
void ReplayPlayer::start_before(std::uint32_t frame) {
  const auto passed = std::prev(passed_.lower_bound(std::max(frame, 1U)));
  const bool can_go_on = race_.frame() < frame && race_.frame() >= passed->first;
  const std::uint32_t known = can_go_on ? race_.frame() : passed->first;
  const auto later = std::ranges::lower_bound(replay_.keyframes, frame, {}, &Keyframe::frame);
  if (later != replay_.keyframes.begin() && later[-1].frame > known) {
    if (restore(later[-1].state, later[-1].frame)) return;
  } else if (can_go_on) {
    return;
  }
  restore(passed->second, passed->first);
}

bool ReplayPlayer::restore(const Bytes& state, std::uint32_t frame) {
  snapshot_.state = state;
  return !race_.restore(snapshot_) && race_.frame() == frame;
}

void ReplayPlayer::remember(const Race& race) {
  if (race.frame() % spacing_ != 0 || passed_.contains(race.frame())) return;
  passed_[race.frame()] = race.snapshot().state;
  if (passed_.size() <= max_passed_states) return;
  spacing_ *= 2;
  std::erase_if(passed_, [&](const auto& each) { return each.first % spacing_ != 0; });
}

std::vector<SeatResult> recount_seats(ReplayPlayer& player) {
  const Replay& replay = player.replay();
  SeatTracker tracker(replay.header.setup.seats);
  tracker.take(replay.notes);
  std::optional<std::uint32_t> last_finish;
  for (const auto& [frame, event] : replay.events) {
    if (event.kind != RaceEvent::Kind::finish || frame == last_finish) continue;
    last_finish = frame;
    for (const std::uint32_t side : {frame, frame + 1}) {
      player.seek(side);
      tracker.observe(player.race());
    }
  }
  player.seek(replay.frames);
  return tracker.results(player.race());
}

}  // namespace pitwall

#include "client/replay_outline.hpp"

#include <algorithm>
#include <utility>

#include "sim/offered_constants.hpp"

namespace pitwall {
namespace {

constexpr std::uint64_t max_replay_content_bytes = 2 * std::uint64_t{max_content_bytes};
/// More than a server queues for a seat, on every frame, or than a physics version pins.
constexpr std::size_t max_recorded_items_per_seat = std::size_t{256} * frames_per_record;
constexpr std::size_t max_recorded_constants = 4096;

ReplayOutline::Fault dishonest(std::string reason) { return {false, std::move(reason)}; }

template <class Item>
bool ordered_within(const std::vector<Item>& items, std::uint32_t first, std::uint32_t end) {
  return std::ranges::is_sorted(items, {}, &Item::frame) &&
         (items.empty() || (items.front().frame >= first && items.back().frame < end));
}

}  // namespace

ReplayOutline::MaybeFault ReplayOutline::take(const ReplayRecord& record) {
  if (ended_) return dishonest("there is more after the end");
  if (recovered_ && !std::holds_alternative<MatchEnd>(record)) {
    return dishonest("the race goes on after a crash");
  }
  return std::visit([this](const auto& each) { return check(each); }, record);
}

ReplayOutline::MaybeFault ReplayOutline::check(const ReplayHeader& header) {
  if (header_) return dishonest("there is a second header");
  if (header.constants.size() > max_recorded_constants) {
    return Fault{true, "it claims " + std::to_string(header.constants.size()) + " constants"};
  }
  header_ = header;
  wanted_ = content_of(header.setup);
  std::uint64_t bytes = 0;
  for (const ContentRef& ref : wanted_) bytes += ref.size;
  if (bytes <= max_replay_content_bytes) return std::nullopt;
  return Fault{true, "its cars and track claim " + std::to_string(bytes) +
                         " bytes, and the limit is " + std::to_string(max_replay_content_bytes)};
}

ReplayOutline::MaybeFault ReplayOutline::check(const Content& content) {
  if (setup_ || !header_ || content.ref() != wanted_[content_.size()]) {
    return dishonest("a car, track or rules file is not the one that the header names");
  }
  content_.push_back(content);
  if (content_.size() < wanted_.size()) return std::nullopt;
  Result<RaceSetup> setup = unbake_setup(header_->setup, std::exchange(content_, {}));
  if (!setup) return Fault{true, setup.error().message()};
  setup_ = *std::move(setup);
  return std::nullopt;
}

ReplayOutline::MaybeFault ReplayOutline::check(const ReplayFrames& frames) {
  if (!setup_ || frames_are_over_ || frames.first != frames_ || frames.count > frames_per_record) {
    return dishonest("frames are missing or out of order");
  }
  if (frames.inputs.size() + frames.notes.size() >
      max_recorded_items_per_seat * setup_->cars.size()) {
    return dishonest("a record has more inputs than its players could send");
  }
  const std::uint32_t end = frames.first + frames.count;
  // A note lands on the open frame, which may never run.
  if (!ordered_within(frames.inputs, frames_, end) ||
      !ordered_within(frames.events, frames_, end) ||
      !ordered_within(frames.notes, frames_, end + 1)) {
    return dishonest("a record lists a frame that it lacks");
  }
  if (!names_what_there_is(frames))
    return dishonest("a record names a seat or part that is not there");
  frames_ = end;
  frames_are_over_ = frames.count == 0;
  return std::nullopt;
}

bool ReplayOutline::names_what_there_is(const ReplayFrames& frames) const {
  const std::vector<CarSpec>& cars = setup_->cars;
  const auto sound_event = [&](const RecordedEvent& recorded) {
    const RaceEvent& event = recorded.event;
    return event.seat < cars.size() && event.part < cars[event.seat].parts.size() &&
           (event.by < cars.size() || event.by == RaceEvent::nobody);
  };
  const auto sound_input = [&](const RecordedInput& each) { return each.input.seat < cars.size(); };
  const auto sound_note = [&](const SeatNote& note) { return note.seat < cars.size(); };
  return std::ranges::all_of(frames.events, sound_event) &&
         std::ranges::all_of(frames.inputs, sound_input) &&
         std::ranges::all_of(frames.notes, sound_note);
}

ReplayOutline::MaybeFault ReplayOutline::check(const Keyframe& keyframe) {
  if (keyframe.frame != frames_ || std::exchange(keyframe_, frames_) == frames_) {
    return dishonest("a keyframe is out of place");
  }
  return std::nullopt;
}

ReplayOutline::MaybeFault ReplayOutline::check(const ReplayRecovery&) {
  recovered_ = true;
  return std::nullopt;
}

ReplayOutline::MaybeFault ReplayOutline::check(const ReplayPause& pause) {
  if (!setup_ || pause.frame < std::exchange(paused_frame_, pause.frame)) {
    return dishonest("a pause is out of place");
  }
  return std::nullopt;
}

ReplayOutline::MaybeFault ReplayOutline::check(const MatchEnd& end) {
  if (!setup_ || end.frames != frames_) return dishonest("frames are missing before the end");
  const auto is_seated = [&](const Standing& row) { return row.seat < setup_->cars.size(); };
  if (!std::ranges::all_of(end.standings, is_seated)) {
    return dishonest("the results name a seat that is not there");
  }
  ended_ = true;
  return std::nullopt;
}

MaybeError check_replay_physics(const ReplayHeader& header) {
  const std::uint32_t version = header.setup.physics_version;
  if (pinned_constants(version).empty()) {
    return Error{"", "this build lacks physics_version " + std::to_string(version)};
  }
  const std::vector<ConstantMismatch> rows = compare_constants(version, header.constants);
  if (rows.empty()) return std::nullopt;
  return Error{"", rows[0].name + " is " + rows[0].theirs + " in the replay and " + rows[0].ours +
                       " in this build"};
}

}  // namespace pitwall

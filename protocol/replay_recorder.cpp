#include <algorithm>
#include <utility>

#include "protocol/receipt_format.hpp"
#include "protocol/replay_recorder.hpp"
#include "sim/offered_constants.hpp"

namespace pitwall {
namespace {

std::vector<Content> bake_race(const RaceSetup& setup) {
  std::vector<Content> content{bake_track(setup.track)};
  for (const CarSpec& car : setup.cars) content.push_back(bake_car(car));
  content.push_back(bake_rules(setup.rules));
  return content;
}

}  // namespace

std::vector<SeatSetup> offline_seats(const RaceSetup& setup) {
  std::vector<SeatSetup> seats;
  seats.reserve(setup.cars.size());
  for (const CarSpec& car : setup.cars) {
    seats.push_back({.car = bake_car(car).ref(), .server_bot = true});
  }
  return seats;
}

ReplayRecorder::ReplayRecorder(const RaceSetup& setup) : ReplayRecorder(setup, bake_race(setup)) {}

ReplayRecorder::ReplayRecorder(const RaceSetup& setup, const std::vector<Content>& content)
    : ReplayRecorder(MatchSetup{.physics_version = setup.physics_version,
                                .seed = setup.seed,
                                .laps = setup.laps,
                                .track = content[0].ref(),
                                .seats = offline_seats(setup),
                                .rounds = setup.rounds,
                                .rules = fixed_rules(setup.physics_version)
                                             ? std::nullopt
                                             : std::optional(content.back().ref()),
                                .grid = setup.grid},
                     content) {}

ReplayRecorder::ReplayRecorder(const MatchSetup& setup, std::span<const Content> content)
    : tracker_(setup.seats) {
  blank_receipt_ = {setup.match_id, setup_digest(setup)};
  round_trips_.resize(setup.seats.size());
  records_.emplace_back(ReplayHeader{setup, offer_constants(setup.physics_version)});
  for (const ContentRef& ref : content_of(setup)) {
    const auto found = std::ranges::find(content, ref, &Content::ref);
    if (found != content.end()) records_.emplace_back(*found);
  }
}

void ReplayRecorder::go_on_from(std::uint32_t frame, SeatTracker tracker) {
  records_.clear();
  open_ = {.first = frame};
  tracker_ = std::move(tracker);
}

void ReplayRecorder::record_frame(const Race& race, std::span<const AppliedInput> inputs,
                                  std::span<const std::optional<InputArrival>> arrivals) {
  const std::uint32_t frame = race.frame() - 1;
  receipts_.clear();
  if (!inputs.empty()) {
    const std::uint64_t hash = race.hash();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      const RecordedInput& recorded = open_.inputs.emplace_back(
          RecordedInput{frame, inputs[i].asked_frame, inputs[i].input, race.effects()[i],
                        arrivals.empty() ? std::nullopt : arrivals[i]});
      if (recorded.arrival) {
        receipts_.push_back({blank_receipt_.match_id, blank_receipt_.setup, recorded, hash});
      }
    }
    open_.checks.push_back(check_frame(std::span(open_.inputs).last(inputs.size()), hash));
  }
  for (const RaceEvent& event : race.events()) open_.events.push_back({frame, event});
  tracker_.observe(race);
  if (++open_.count < frames_per_record) return;
  close_frames(race);
  if (race.frame() % frames_per_keyframe == 0) {
    records_.emplace_back(Keyframe{race.frame(), race.snapshot().state});
  }
}

void ReplayRecorder::record_frame(const Race& race, std::span<const Input> inputs) {
  std::vector<AppliedInput> applied;
  for (const Input& input : inputs) applied.push_back({race.frame() - 1, race.frame() - 1, input});
  record_frame(race, applied);
}

void ReplayRecorder::record_note(std::uint8_t seat, SeatNote::Kind kind) {
  add_note({.seat = seat, .kind = kind});
}

void ReplayRecorder::record_refusal(const Input& input, std::uint32_t asked_frame,
                                    SeatNote::Kind why) {
  add_note({0, input.seat, why, asked_frame, input.action, input.skill});
}

void ReplayRecorder::record_round_trip(std::uint8_t seat, std::uint32_t milliseconds) {
  if (seat >= round_trips_.size()) return;
  const SeatNote note{open_.first + open_.count, seat, SeatNote::Kind::round_trip, milliseconds};
  if (const std::optional<SeatNote>& last = round_trips_[seat]) {
    const std::uint32_t change =
        std::max(last->value, milliseconds) - std::min(last->value, milliseconds);
    const bool is_news = change > 5 + last->value / 5;
    if (note.frame - last->frame < (is_news ? 1U : 10U) * frames_per_second) return;
  }
  if (add_note(note)) round_trips_[seat] = note;
}

bool ReplayRecorder::add_note(SeatNote note) {
  constexpr std::ptrdiff_t most_alike = 16;
  const auto alike = [&](const SeatNote& other) {
    return other.seat == note.seat && other.is_refusal() == note.is_refusal();
  };
  if (note.seat >= round_trips_.size()) return false;
  if (std::ranges::count_if(open_.notes, alike) == most_alike) {
    if (!changes_presence(note)) return false;
    // Else a player could flood the notes, and be counted as there while it is away.
    const auto latest = std::find_if(open_.notes.rbegin(), open_.notes.rend(), alike);
    open_.notes.erase(std::prev(latest.base()));
  }
  note.frame = open_.first + open_.count;
  open_.notes.push_back(note);
  return true;
}

void ReplayRecorder::close_frames(const Race& race) {
  if (open_.count == 0 && open_.notes.empty()) return;
  open_.hash = race.hash();
  tracker_.take(open_.notes);
  records_.emplace_back(std::exchange(open_, ReplayFrames{.first = race.frame()}));
}

MatchEnd ReplayRecorder::finish(const Race& race, const std::string& reason) {
  close_frames(race);
  MatchEnd end = end_of(race, reason);
  end.seats = tracker_.results(race);
  records_.emplace_back(end);
  return end;
}

std::vector<ReplayRecord> ReplayRecorder::take_records() { return std::exchange(records_, {}); }

MatchEnd end_of(const Race& race, const std::string& reason) {
  return {.outcome = race.over() ? Outcome::finished : Outcome::aborted,
          .reason = race.over() ? std::string() : reason,
          .frames = race.frame(),
          .hash = race.hash(),
          .standings = race.standings()};
}

std::string_view note_name(SeatNote::Kind kind) {
  constexpr std::array names{"joined",   "dropped",      "left",          "expelled",
                             "desynced", "round_trip",   "too_far_ahead", "other_seat",
                             "too_fast", "after_the_end"};
  return names[static_cast<std::size_t>(kind)];
}

}  // namespace pitwall

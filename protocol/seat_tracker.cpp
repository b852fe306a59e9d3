#include "protocol/seat_tracker.hpp"

#include <bit>
#include <cassert>
#include <cmath>

#include "protocol/little_endian.hpp"

namespace pitwall {
namespace {

/// What the rounds before this one add to each car's time, by grid slot. The step in which the last
/// car finishes also begins the next round, so no standing ever shows that car's time. Only the
/// state has it, and the legend finds it there in an archived physics version too.
std::vector<double> earlier_rounds_s(const Race& race) {
  const Snapshot snapshot = race.labelled_snapshot();
  ByteCursor state{snapshot.state};
  std::vector<double> times;
  for (const std::uint16_t index : snapshot.legend.owners.front().fields) {
    const StateLegend::Field& field = snapshot.legend.fields[index];
    ByteCursor value{state.take_bytes(std::size_t{field.width} * field.count)};
    if (field.name == "tally.time_s") {
      times.push_back(std::bit_cast<double>(value.take<std::uint64_t>()));
    }
  }
  assert(times.size() == race.seats());
  return times;
}

}  // namespace

bool changes_presence(const SeatNote& note) {
  using Kind = SeatNote::Kind;
  return note.kind == Kind::joined || note.kind == Kind::dropped || note.kind == Kind::left ||
         note.kind == Kind::expelled;
}

SeatTracker::SeatTracker(std::span<const SeatSetup> seats) : seats_(seats.size()) {
  for (std::size_t i = 0; i < seats.size(); ++i) {
    if (!seats[i].server_bot || seats[i].no_show) seats_[i].away_since = 0;
  }
}

void SeatTracker::observe(const Race& race) {
  const bool round_ended = race.round() != round_;
  const std::vector<double> totals = round_ended ? earlier_rounds_s(race) : std::vector<double>();
  const auto total_s = [&](std::uint8_t seat) -> std::optional<double> {
    if (round_ended) return totals.at(race.grid_slot(seat));
    const std::vector<Standing> standings = race.standings();
    return std::ranges::find(standings, seat, &Standing::seat)->time_s;
  };
  for (const RaceEvent& event : race.events()) {
    if (event.kind != RaceEvent::Kind::finish) continue;
    const std::optional<double> total = total_s(event.seat);
    if (!total) continue;
    Seat& seat = seats_[event.seat];
    seat.result.round_times_s.resize(round_ + 1);
    // Times are whole milliseconds, which a difference of doubles is not.
    seat.result.round_times_s[round_] = std::round((*total - seat.earlier_rounds_s) * 1000) / 1000;
  }
  if (!round_ended) return;
  round_ = race.round();
  for (std::size_t i = 0; i < seats_.size(); ++i) {
    seats_[i].earlier_rounds_s = totals.at(race.grid_slot(static_cast<std::uint8_t>(i)));
  }
}

void SeatTracker::take(std::span<const SeatNote> notes) {
  for (const SeatNote& note : notes) {
    if (!changes_presence(note)) continue;
    Seat& seat = seats_[note.seat];
    if (seat.away_since) seat.result.away_frames += note.frame - *seat.away_since;
    seat.away_since =
        note.kind == SeatNote::Kind::joined ? std::nullopt : std::optional(note.frame);
  }
}

std::vector<SeatResult> SeatTracker::results(const Race& race) const {
  std::vector<SeatResult> results;
  results.reserve(seats_.size());
  for (const Seat& seat : seats_) {
    const auto number = static_cast<std::uint8_t>(results.size());
    SeatResult& result = results.emplace_back(seat.result);
    result.grid_slot = static_cast<std::uint8_t>(race.grid_slot(number));
    if (seat.away_since)
      result.away_frames += race.frame() - std::min(*seat.away_since, race.frame());
    result.round_times_s.resize(race.round() + 1);
  }
  return results;
}

}  // namespace pitwall

#include "server/match/journalled_match.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall {
namespace {

/// About the year 36,000, so that no difference of two times overflows.
constexpr std::int64_t latest_unix_ms = std::int64_t{1} << 50;

bool is_a_time(std::int64_t unix_ms) { return unix_ms >= 0 && unix_ms < latest_unix_ms; }

std::uint32_t milliseconds_in(Duration time) {
  return static_cast<std::uint32_t>(std::chrono::round<std::chrono::milliseconds>(time).count());
}

/// Each call gives what is wrong with the record, or null.
struct JournalGatherer {
  JournalledMatch match;
  bool has_host = false;

  template <class Item>
  static bool extend(std::vector<Item>& list, const std::vector<Item>& more, std::uint32_t first,
                     std::uint32_t end) {
    list.insert(list.end(), more.begin(), more.end());
    return std::ranges::is_sorted(more, {}, &Item::frame) &&
           (more.empty() || (more.front().frame >= first && more.back().frame < end));
  }

  const char* operator()(const JournalEntry& entry) {
    JournalEntry& all = match.history ? *match.history : match.history.emplace();
    // So a short file cannot ask for a long simulation.
    if (entry.end - all.end > 2 * journal_horizon_frames ||
        entry.horizon - entry.end > journal_horizon_frames || entry.end < all.end ||
        entry.horizon < entry.end || !is_a_time(entry.unix_ms)) {
      return "frames are missing or out of order";
    }
    if (!extend(all.inputs, entry.inputs, all.end, entry.end) ||
        !extend(all.seat_changes, entry.seat_changes, all.end, entry.end) ||
        !extend(all.notes, entry.notes, all.end, entry.end + 1)) {
      return "an entry lists a frame that it lacks";
    }
    all.taken.insert(all.taken.end(), entry.taken.begin(), entry.taken.end());
    all.end = entry.end;
    all.horizon = entry.horizon;
    // An entry that is made in a pause has the time at which that began.
    if (entry.unix_ms != match.paused_unix_ms) match.cause = ReplayPause::Cause::crash;
    match.paused_unix_ms = entry.unix_ms;
    return nullptr;
  }
  const char* operator()(JournalLobby& lobby) {
    match.lobby = std::move(lobby);
    return nullptr;
  }
  const char* operator()(const Content& content) {
    match.content.push_back(content);
    return nullptr;
  }
  const char* operator()(JournalWorld& world) {
    match.world = std::move(world);
    return nullptr;
  }
  const char* operator()(JournalHost& host) {
    match.host = std::move(host);
    match.stop.reset();
    has_host = true;
    return nullptr;
  }
  const char* operator()(const JournalStop& stop) {
    match.stop = stop;
    match.cause = stop.cause;
    match.paused_unix_ms = stop.unix_ms;
    return is_a_time(stop.unix_ms) ? nullptr : "it stops at no time";
  }
  const char* operator()(const ReplayPause& pause) {
    const bool in_order = match.pauses.empty() || match.pauses.back().frame <= pause.frame;
    if (!in_order || pause.began_unix_ms >= latest_unix_ms) return "a pause is out of place";
    match.pauses.push_back(pause);
    match.cause = ReplayPause::Cause::crash;
    match.paused_unix_ms = static_cast<std::int64_t>(pause.began_unix_ms) + pause.duration_ms;
    return nullptr;
  }
};

const char* check_journalled_lobby(const JournalledMatch& match) {
  const JournalLobby& lobby = match.lobby;
  if (lobby.seats.empty() || lobby.seats.size() != lobby.setup.seats.size() ||
      lobby.seats.size() > max_seats || !lobby.setup.rules) {
    return "it describes no match";
  }
  const auto is_sound = [&](const JournalSeat& seat) {
    return seat.bot_strength < bot_strength_names.size() && is_a_time(seat.ticket_serial) &&
           (!seat.own_car || match.find(*seat.own_car) != nullptr);
  };
  if (lobby.when_not_full >= lobby_policy_names.size() || !is_a_time(lobby.deadline_unix_ms) ||
      lobby.spectator_delay_ms > milliseconds_in(max_spectator_delay) ||
      !std::isfinite(lobby.work_per_frame) || lobby.work_per_frame < 0 ||
      !std::ranges::all_of(lobby.seats, is_sound)) {
    return "a value of its lobby is out of range";
  }
  const auto has = [&](const ContentRef& ref) { return match.find(ref) != nullptr; };
  return std::ranges::all_of(content_of(lobby.setup), has)
             ? nullptr
             : "it lacks a car, its track or its rules";
}

const char* check_journalled_race(const JournalledMatch& match) {
  if (!match.history) return nullptr;
  if (!match.lobby.closed || !match.world) return "its race begins before its lobby has closed";
  const JournalEntry& all = *match.history;
  const std::size_t seats = match.lobby.seats.size();
  const auto is_seated = [&](const auto& item) { return item.seat < seats; };
  if (!std::ranges::all_of(all.inputs, is_seated, &ClosedInput::input) ||
      !std::ranges::all_of(all.notes, is_seated) || !std::ranges::all_of(all.taken, is_seated) ||
      !std::ranges::all_of(all.seat_changes, is_seated)) {
    return "it names a seat that is not there";
  }
  std::vector<std::uint32_t> next(seats);
  for (const TakenInput& taken : all.taken) {
    if (taken.asked.sequence != next[taken.seat]++) return "a player's inputs are out of sequence";
    if (taken.arrival.frame > all.end) return "an input comes after its entry";
  }
  const bool pause_is_ahead = !match.pauses.empty() && match.pauses.back().frame > all.horizon;
  return pause_is_ahead ? "a pause is out of place" : nullptr;
}

}  // namespace

const Content* JournalledMatch::find(const ContentRef& ref) const {
  const auto found = std::ranges::find(content, ref, &Content::ref);
  return found == content.end() ? nullptr : &*found;
}

Result<JournalledMatch> read_journalled_match(const MatchFiles& files) {
  JournalGatherer gather;
  for (const auto& [file, size] : {std::pair(&files.lobby, &gather.match.lobby_size),
                                   std::pair(&files.inputs, &gather.match.inputs_size)}) {
    Result<JournalFileContents> contents = read_journal(*file);
    if (!contents) return contents.error();
    *size = contents->sound_size;
    for (JournalRecord& record : contents->records) {
      if (const char* fault = std::visit(gather, record)) return Error{"", fault};
    }
  }
  if (!gather.has_host) return Error{"", "it names no server"};
  for (const auto check : {check_journalled_lobby, check_journalled_race}) {
    if (const char* fault = check(gather.match)) return Error{"", fault};
  }
  return std::move(gather.match);
}

JournalLobby journal_lobby_of(const Lobby& lobby) {
  const MatchPlan& plan = lobby.plan();
  JournalLobby record{.setup = lineup_of(plan).setup,
                      .track_name = plan.track.name,
                      .pace = plan.pace,
                      .open = plan.open,
                      .when_not_full = static_cast<std::uint8_t>(plan.when_not_full),
                      .load_ms = milliseconds_in(plan.load_time),
                      .spectator_delay_ms = milliseconds_in(plan.spectator_delay),
                      .max_spectators = plan.max_spectators,
                      .work_per_frame = plan.work_per_frame,
                      .closed = lobby.closed(),
                      .takes_walk_ins = plan.takes_walk_ins};
  for (std::uint8_t seat = 0; seat < lobby.size(); ++seat) {
    const SeatPlan& planned = plan.seats[seat];
    const Lobby::Place& place = lobby.place(seat);
    JournalSeat& kept = record.seats.emplace_back(
        JournalSeat{.car_name = planned.car.name,
                    .car_is_fixed = planned.car_is_fixed,
                    .bot_strength = static_cast<std::uint8_t>(planned.bot_strength),
                    .came = place.came,
                    .expected = place.expected,
                    .left = place.left});
    if (!place.car || lobby.closed()) continue;
    kept.own_car = place.car->content.ref();
    kept.own_car_name = place.car->name;
  }
  return record;
}

}  // namespace pitwall

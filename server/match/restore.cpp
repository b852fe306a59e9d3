#include "server/match/restore.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "sim/offered_constants.hpp"

namespace pitwall {
namespace {

/// The receipts of this many last frames are made again, since they may have been on their way.
constexpr std::uint32_t resigned_frames = frames_per_second;

template <class Item>
std::vector<Item> on_frames(const std::vector<Item>& items, std::uint32_t first,
                            std::uint32_t end) {
  return {std::ranges::lower_bound(items, first, {}, &Item::frame),
          std::ranges::lower_bound(items, end, {}, &Item::frame)};
}

MaybeError check_journalled_physics(const JournalledMatch& journal) {
  const std::uint32_t version = journal.lobby.setup.physics_version;
  if (version != current_physics_version) {
    return Error{restore_fault::config,
                 fmt::format("physics_version is {} in the match and {} on this server", version,
                             current_physics_version)};
  }
  if (!journal.world) return std::nullopt;
  const std::vector<ConstantMismatch> rows = compare_constants(version, journal.world->constants);
  if (rows.empty()) return std::nullopt;
  return Error{restore_fault::config, fmt::format("{:.64} is {} in the match and {} on this server",
                                                  rows[0].name, rows[0].theirs, rows[0].ours)};
}

Result<RestoredMatch> restore_lobby(const JournalledMatch& journal, TrackCache& tracks) {
  using std::chrono::milliseconds;
  const JournalLobby& lobby = journal.lobby;
  const MatchSetup& setup = lobby.setup;
  const auto paved = tracks.take(*journal.find(setup.track));
  if (!paved) return paved.error().within("track");
  const Content& baked_rules = *journal.find(*setup.rules);
  const Result<Rules> rules = unbake_rules(baked_rules.bytes());
  if (!rules) return rules.error().within("rules");
  RestoredMatch match{.plan = {.id = setup.match_id,
                               .physics_version = setup.physics_version,
                               .track = {lobby.track_name, (*paved)->baked},
                               .paved_track = *paved,
                               .rules = std::make_shared<const Rules>(*rules),
                               .baked_rules = baked_rules,
                               .grid = setup.grid,
                               .seed = setup.seed,
                               .laps = setup.laps,
                               .rounds = setup.rounds,
                               .pace = lobby.pace,
                               .open = lobby.open,
                               .takes_walk_ins = lobby.takes_walk_ins,
                               .load_time = milliseconds(lobby.load_ms),
                               .when_not_full = static_cast<LobbyPolicy>(lobby.when_not_full),
                               .spectator_delay = milliseconds(lobby.spectator_delay_ms),
                               .max_spectators = lobby.max_spectators,
                               .work_per_frame = lobby.work_per_frame},
                      .closed = lobby.closed};
  for (std::size_t i = 0; i < lobby.seats.size(); ++i) {
    const JournalSeat& seat = lobby.seats[i];
    match.plan.seats.push_back({.bot = setup.seats[i].server_bot,
                                .player_id = setup.seats[i].player_id,
                                .car = {seat.car_name, *journal.find(setup.seats[i].car)},
                                .car_is_fixed = seat.car_is_fixed,
                                .no_show = setup.seats[i].no_show,
                                .bot_strength = static_cast<BotStrength>(seat.bot_strength)});
    Lobby::Place& place = match.places.emplace_back();
    // An open lobby keeps no seat for a player who is away.
    if (lobby.open && !lobby.closed) continue;
    place = {.came = seat.came, .expected = seat.expected, .left = seat.left};
    if (seat.own_car) place.car = {seat.own_car_name, *journal.find(*seat.own_car)};
  }
  return match;
}

MaybeError check_against_replay(const JournalledMatch& journal, const JournalEntry& history,
                                const Replay& replay) {
  if (replay.header.setup != journal.lobby.setup) {
    return Error{restore_fault::damaged, "its journal and its replay describe different matches"};
  }
  const auto agree = [](const ClosedInput& ours, const RecordedInput& theirs) {
    return ours.frame == theirs.frame && ours.input == theirs.input &&
           ours.arrival == theirs.arrival;
  };
  const bool pause_is_ahead =
      !replay.pauses.empty() && replay.pauses.back().frame > history.horizon;
  if (replay.frames > history.horizon || pause_is_ahead ||
      !std::ranges::equal(on_frames(history.inputs, 0, replay.frames), replay.inputs, agree)) {
    return Error{restore_fault::incomplete,
                 "its journal lacks frames or inputs that its replay has"};
  }
  return std::nullopt;
}

/// The last that leaves a record's hash to check, and the latest receipts to sign again.
const Keyframe* choose_keyframe(const Replay& replay, std::uint32_t closed) {
  for (auto each = replay.keyframes.rbegin(); each != replay.keyframes.rend(); ++each) {
    if (each->frame < replay.frames && each->frame + resigned_frames <= closed) return &*each;
  }
  return nullptr;
}

/// As it stood at the keyframe that `race` has been restored from.
Result<SeatTracker> track_seats_until(const Race& race, const Replay& replay) {
  SeatTracker tracker(replay.header.setup.seats);
  tracker.take(on_frames(replay.notes, 0, race.frame()));
  std::optional<ReplayPlayer> player;
  std::optional<std::uint32_t> last_finish;
  for (const auto& [frame, event] : on_frames(replay.events, 0, race.frame())) {
    if (event.kind != RaceEvent::Kind::finish || std::exchange(last_finish, frame) == frame)
      continue;
    if (!player) {
      Result<ReplayPlayer> made = ReplayPlayer::create(replay);
      if (!made) return Error{restore_fault::config, made.error().message()};
      player.emplace(*std::move(made));
    }
    for (const std::uint32_t side : {frame, frame + 1}) {
      player->seek(side);
      tracker.observe(player->race());
    }
  }
  tracker.observe(race);
  return tracker;
}

MaybeError rewind_race(Race& race, const JournalWorld& world, const Keyframe* keyframe) {
  const std::uint64_t first_hash = race.hash();
  Snapshot snapshot = race.snapshot();
  snapshot.config = world.config;
  if (const MaybeError error = race.restore(snapshot))
    return Error{restore_fault::config, error->message()};
  if (first_hash != world.first_hash) {
    return Error{restore_fault::config,
                 "this server builds another starting grid from its content"};
  }
  if (keyframe == nullptr) return std::nullopt;
  snapshot.state = keyframe->state;
  if (const MaybeError error = race.restore(snapshot))
    return Error{restore_fault::state, error->message()};
  if (race.frame() == keyframe->frame) return std::nullopt;
  return Error{restore_fault::state, "its keyframe is of another frame"};
}

Result<RestoredRace> restore_race(Race race, const Lineup& lineup, const JournalledMatch& journal,
                                  const PartialReplay* partial, SimulationOptions options) {
  RestoredRace restored{.history = journal.history.value_or(JournalEntry{}),
                        .first_hash = race.hash()};
  const JournalEntry& history = restored.history;
  const Replay no_replay;
  const Replay& replay = partial != nullptr ? partial->replay : no_replay;
  if (MaybeError error =
          partial != nullptr ? check_against_replay(journal, history, replay) : std::nullopt)
    return *error;
  const Keyframe* keyframe = choose_keyframe(replay, history.horizon);
  if (MaybeError error = rewind_race(race, *journal.world, keyframe)) return *error;
  const std::uint32_t first = race.frame();
  restored.simulation =
      std::make_shared<MatchSimulation>(std::move(race), lineup, std::move(options));
  MatchSimulation& simulation = *restored.simulation;
  if (keyframe != nullptr) {
    Result<SeatTracker> tracker = track_seats_until(simulation.race(), replay);
    if (!tracker) return tracker.error();
    simulation.go_on_with(*std::move(tracker));
  }
  const auto run = [&](std::uint32_t from, std::uint32_t end, const std::vector<SeatNote>& notes) {
    BatchResult result = simulation.run({.end = end,
                                         .inputs = on_frames(history.inputs, from, end),
                                         .notes = on_frames(notes, from, end),
                                         .whole = true});
    // What the bots did on the frames that have closed is in the journal.
    std::erase_if(result.bot_inputs,
                  [&](const AppliedInput& input) { return input.frame < history.horizon; });
    result.costs.clear();
    return result;
  };

  restored.recorded = run(first, replay.frames, replay.notes);
  if (restored.recorded.frame != replay.frames || !restored.recorded.ending ||
      (replay.frames > 0 && simulation.race().hash() != partial->last_hash)) {
    return Error{
        restore_fault::state,
        fmt::format("this server does not reach its replay's hash on frame {}", replay.frames)};
  }
  const std::uint32_t last_keyframe = replay.keyframes.empty() ? 0 : replay.keyframes.back().frame;
  std::erase_if(restored.recorded.records, [&](const ReplayRecord& record) {
    const auto* made = std::get_if<Keyframe>(&record);
    return partial != nullptr &&
           (made == nullptr || made->frame != replay.frames || made->frame <= last_keyframe);
  });
  restored.rest = run(replay.frames, history.horizon, history.notes);
  const auto is_recorded = [&](const ReplayPause& pause) {
    return !replay.pauses.empty() && (pause.frame < replay.pauses.back().frame ||
                                      std::ranges::count(replay.pauses, pause) > 0);
  };
  for (const ReplayPause& pause : journal.pauses) {
    if (!is_recorded(pause)) restored.recorded.records.emplace_back(pause);
  }
  return restored;
}

}  // namespace

bool PartialReplay::was_ending() const {
  return replay.end || replay.recovery || replay.frames % frames_per_record != 0 ||
         (!replay.notes.empty() && replay.notes.back().frame == replay.frames);
}

Result<PartialReplay> read_partial_replay(ByteView file) {
  Result<Replay> replay = load_replay(file);
  if (!replay) return replay.error();
  if (!replay->fault.empty()) return Error{"", replay->fault};
  PartialReplay partial{*std::move(replay)};
  Result<ReplayReader> reader = ReplayReader::open(file);
  for (auto entry = reader->next(); entry.status == ReplayReader::Status::intact;
       entry = reader->next()) {
    if (const auto* frames = std::get_if<ReplayFrames>(&*entry.record))
      partial.last_hash = frames->hash;
  }
  return partial;
}

Result<RestoredMatch> restore_match(const JournalledMatch& journal, const PartialReplay* replay,
                                    TrackCache& tracks, SimulationOptions options) {
  if (MaybeError error = check_journalled_physics(journal)) return *error;
  Result<RestoredMatch> match = restore_lobby(journal, tracks);
  if (!match) return Error{restore_fault::config, match.error().message()};
  const Lineup lineup = lineup_of(match->plan);
  Result<Race> race = build_race(lineup);
  if (!race) return Error{restore_fault::config, race.error().message()};
  if (!journal.history && replay == nullptr) return match;
  if (!journal.world || !match->closed) {
    return Error{restore_fault::incomplete, "its journal lacks the start of its race"};
  }
  options.frames_per_saved_state = frames_per_saved_state(match->plan);
  Result<RestoredRace> restored =
      restore_race(*std::move(race), lineup, journal, replay, std::move(options));
  if (!restored) return restored.error();
  match->race = *std::move(restored);
  return match;
}

}  // namespace pitwall

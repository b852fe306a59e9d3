#include "protocol/common_codec.hpp"

#include <algorithm>
#include <cmath>

namespace pitwall::flat {
namespace {

Offset<wire::SeatResult> pack_seat_result(Builder& out, const SeatResult& seat) {
  std::vector<double> times;
  times.reserve(seat.round_times_s.size());
  for (const std::optional<double>& time : seat.round_times_s) times.push_back(time.value_or(0));
  return wire::CreateSeatResult(out, seat.grid_slot, seat.away_frames, out.CreateVector(times));
}

SeatResult unpack_seat_result(Unpacker& in, const wire::SeatResult& seat) {
  SeatResult ours{seat.grid_slot(), seat.away_frames()};
  for (const double time : in.numbers(seat.round_times_s())) {
    in.require(std::isfinite(time) && time >= 0);
    ours.round_times_s.push_back(time > 0 ? std::optional(time) : std::nullopt);
  }
  return ours;
}

}  // namespace

wire::ContentRef pack(const ContentRef& ref) {
  return {flatbuffers::span<const std::uint8_t, 32>(ref.id), ref.size};
}

ContentRef unpack(const wire::ContentRef& ref) {
  ContentRef ours{.size = ref.size()};
  std::copy_n(ref.id()->data(), ours.id.size(), ours.id.begin());
  return ours;
}

Offset<Constants> pack(Builder& out, const std::vector<OfferedConstant>& constants) {
  return out.tables(constants, [&](const OfferedConstant& constant) {
    return wire::CreateConstant(out, out.CreateString(constant.name), constant.value);
  });
}

std::vector<OfferedConstant> unpack(Unpacker& in, const Constants* constants) {
  std::vector<OfferedConstant> offered;
  for (const wire::Constant* row : in.tables(constants, [](const auto& each) { return &each; })) {
    // A name without a value offers nothing.
    if (row->value()) offered.push_back({in.text(row->name()), *row->value()});
  }
  return offered;
}

Offset<AppliedInputs> pack(Builder& out, const std::vector<AppliedInput>& inputs) {
  return out.structs(inputs, [](const AppliedInput& applied) {
    return wire::AppliedInput(applied.frame, applied.asked_frame, applied.input.seat,
                              static_cast<wire::Action>(applied.input.action),
                              static_cast<wire::Skill>(applied.input.skill), applied.sequence);
  });
}

std::vector<AppliedInput> unpack(Unpacker& in, const AppliedInputs* inputs) {
  return in.structs(inputs, [&](const wire::AppliedInput& applied) {
    return AppliedInput{
        applied.frame(),
        applied.asked_frame(),
        {applied.seat(), in.choice<Action>(applied.action()), in.choice<Skill>(applied.skill())},
        applied.sequence()};
  });
}

Offset<wire::MatchSetup> pack(Builder& out, const MatchSetup& setup) {
  const auto id = out.CreateString(setup.match_id);
  const auto seats = out.tables(setup.seats, [&](const SeatSetup& seat) {
    const wire::ContentRef car = pack(seat.car);
    return wire::CreateSeat(out, &car, out.CreateString(seat.player_id), seat.server_bot,
                            seat.no_show);
  });
  const wire::ContentRef track = pack(setup.track);
  const wire::ContentRef rules = pack(setup.rules.value_or(ContentRef{}));
  const auto grid = setup.grid.empty() ? 0 : out.CreateVector(setup.grid);
  return wire::CreateMatchSetup(out, id, setup.physics_version, setup.seed, setup.laps, &track,
                                seats, setup.rounds, setup.rules ? &rules : nullptr, grid);
}

MatchSetup unpack(Unpacker& in, const wire::MatchSetup& setup) {
  in.require(setup.seats()->size() <= max_seats);
  return {.match_id = in.text(setup.match_id()),
          .physics_version = setup.physics_version(),
          .seed = setup.seed(),
          .laps = setup.laps(),
          .track = unpack(*setup.track()),
          .seats = in.tables(setup.seats(),
                             [&](const wire::Seat& seat) {
                               return SeatSetup{unpack(*seat.car()), in.text(seat.player_id()),
                                                seat.server_bot(), seat.no_show()};
                             }),
          .rounds = setup.rounds(),
          .rules = setup.rules() != nullptr ? std::optional(unpack(*setup.rules())) : std::nullopt,
          .grid = in.numbers(setup.grid())};
}

Offset<wire::MatchEnd> pack(Builder& out, const MatchEnd& end) {
  const auto reason = out.CreateString(end.reason);
  const auto standings = out.tables(end.standings, [&](const Standing& row) {
    const auto ranks = out.CreateVector(row.round_ranks);
    const auto team = row.team.empty() ? 0 : out.CreateString(row.team);
    return wire::CreateStanding(out, row.seat, row.rank, static_cast<wire::RacerStatus>(row.status),
                                row.time_s, row.laps, row.progress, row.respawns, row.points,
                                row.damage_dealt_j, ranks, team, row.team_rank, row.team_points);
  });
  const auto seats =
      out.tables(end.seats, [&](const SeatResult& seat) { return pack_seat_result(out, seat); });
  return wire::CreateMatchEnd(out, static_cast<wire::Outcome>(end.outcome), reason, end.frames,
                              end.hash, standings, seats);
}

MatchEnd unpack(Unpacker& in, const wire::MatchEnd& end) {
  return {.outcome = in.choice<Outcome>(end.outcome()),
          .reason = in.text(end.reason()),
          .frames = end.frames(),
          .hash = end.hash(),
          .standings = in.tables(end.standings(),
                                 [&](const wire::Standing& row) {
                                   return Standing{.seat = row.seat(),
                                                   .rank = row.rank(),
                                                   .status = in.choice<RacerStatus>(row.status()),
                                                   .time_s = row.time_s(),
                                                   .laps = row.laps(),
                                                   .progress = row.progress(),
                                                   .respawns = row.respawns(),
                                                   .points = row.points(),
                                                   .damage_dealt_j = row.damage_dealt_j(),
                                                   .round_ranks = in.numbers(row.round_ranks()),
                                                   .team = in.text(row.team()),
                                                   .team_rank = row.team_rank(),
                                                   .team_points = row.team_points()};
                                 }),
          .seats = in.tables(end.seats(), [&](const wire::SeatResult& seat) {
            return unpack_seat_result(in, seat);
          })};
}

}  // namespace pitwall::flat

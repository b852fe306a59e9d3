// file   = record*
// record = size:u32 ~size:u32 JournalRecord checksum:u64
#include "protocol/journal.hpp"

#include <journal_generated.h>

#include "protocol/common_codec.hpp"
#include "protocol/little_endian.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

constexpr std::size_t journal_head_bytes = 8;
constexpr std::size_t journal_checksum_bytes = 8;
constexpr const char* moved_match_identifier = "PWMV";

struct JournalPacker {
  flat::Builder& out;

  auto operator()(const JournalEntry& entry) const {
    const auto inputs = out.structs(entry.inputs, [](const ClosedInput& each) {
      const InputArrival arrival = each.arrival.value_or(InputArrival{});
      return wire::JournalInput({each.frame, each.asked_frame, each.input.seat,
                                 static_cast<wire::Action>(each.input.action),
                                 static_cast<wire::Skill>(each.input.skill), each.sequence},
                                each.arrival.has_value(), arrival.after_ms, arrival.frame);
    });
    const auto notes = out.structs(entry.notes, [](const SeatNote& note) {
      return wire::JournalNote(note.frame, note.seat, static_cast<wire::ReplayNoteKind>(note.kind),
                               static_cast<wire::Action>(note.action),
                               static_cast<wire::Skill>(note.skill), note.value);
    });
    const auto taken = out.structs(entry.taken, [](const TakenInput& each) {
      const AskedInput& asked = each.asked;
      return wire::JournalTaken(
          {asked.sequence, asked.frame, static_cast<wire::Action>(asked.action),
           static_cast<wire::Skill>(asked.skill)},
          each.arrival.frame, each.arrival.after_ms, each.seat, each.refusal.has_value(),
          static_cast<wire::RefusalReason>(each.refusal.value_or(RefusalReason{})));
    });
    const auto changes = out.structs(entry.seat_changes, [](const SeatChange& change) {
      return wire::SeatChange(change.frame, change.seat, change.present);
    });
    return wire::CreateJournalEntry(out, entry.end, entry.horizon, inputs, notes, taken, changes,
                                    entry.unix_ms);
  }
  auto operator()(const JournalLobby& lobby) const {
    const auto setup = flat::pack(out, lobby.setup);
    const auto seats = out.tables(lobby.seats, [&](const JournalSeat& seat) {
      const auto car_name = out.CreateString(seat.car_name);
      const auto own_name = out.CreateString(seat.own_car_name);
      const wire::ContentRef own = flat::pack(seat.own_car.value_or(ContentRef{}));
      return wire::CreateJournalSeat(out, car_name, seat.car_is_fixed,
                                     seat.own_car ? &own : nullptr, own_name, seat.bot_strength,
                                     seat.came, seat.expected, seat.left, seat.ticket_serial);
    });
    return wire::CreateJournalLobby(out, setup, seats, out.CreateString(lobby.track_name),
                                    static_cast<wire::Pace>(lobby.pace), lobby.open,
                                    lobby.when_not_full, lobby.load_ms, lobby.spectator_delay_ms,
                                    lobby.max_spectators, lobby.work_per_frame, lobby.closed,
                                    lobby.deadline_unix_ms, lobby.takes_walk_ins);
  }
  auto operator()(const Content& content) const {
    const ByteView baked = content.bytes();
    return wire::CreateReplayContent(out, out.CreateVector(baked.data(), baked.size()));
  }
  auto operator()(const JournalWorld& world) const {
    const auto constants = flat::pack(out, world.constants);
    return wire::CreateJournalWorld(out, constants, out.CreateVector(world.config),
                                    world.first_hash);
  }
  auto operator()(const JournalHost& host) const {
    return wire::CreateJournalHostDirect(out, host.boot_id.c_str(), &host.locked_key, host.moves,
                                         host.address.c_str());
  }
  auto operator()(const JournalStop& stop) const {
    const Redirect& to = stop.redirect;
    const auto redirect = wire::CreateRedirectDirect(out, to.listen_url.c_str(), to.host.c_str(),
                                                     to.port, to.web_url.c_str());
    return wire::CreateJournalStopDirect(out, static_cast<wire::ReplayPauseCause>(stop.cause),
                                         stop.unix_ms, stop.target.c_str(), stop.admin_url.c_str(),
                                         redirect);
  }
  auto operator()(const ReplayPause& pause) const {
    return wire::CreateReplayPause(out, pause.frame,
                                   static_cast<wire::ReplayPauseCause>(pause.cause),
                                   pause.began_unix_ms, pause.duration_ms);
  }
};

JournalEntry unpack_journal_entry(flat::Unpacker& in, const wire::JournalEntry& entry) {
  const auto input = [&](const wire::JournalInput& each) {
    const wire::AppliedInput& applied = each.applied();
    return ClosedInput{
        {applied.frame(),
         applied.asked_frame(),
         {applied.seat(), in.choice<Action>(applied.action()), in.choice<Skill>(applied.skill())},
         applied.sequence()},
        each.arrived() ? std::optional(InputArrival{each.arrival_frame(), each.after_ms()})
                       : std::nullopt};
  };
  const auto note = [&](const wire::JournalNote& each) {
    return SeatNote{each.frame(),
                    each.seat(),
                    in.choice<SeatNote::Kind>(each.kind()),
                    each.value(),
                    in.choice<Action>(each.action()),
                    in.choice<Skill>(each.skill())};
  };
  const auto taken = [&](const wire::JournalTaken& each) {
    const wire::AskedInput& asked = each.asked();
    return TakenInput{
        each.seat(),
        {asked.sequence(), asked.frame(), in.choice<Action>(asked.action()),
         in.choice<Skill>(asked.skill())},
        {each.arrival_frame(), each.after_ms()},
        each.refused() ? std::optional(in.choice<RefusalReason>(each.refusal())) : std::nullopt};
  };
  const auto change = [](const wire::SeatChange& each) {
    return SeatChange{each.frame(), each.seat(), each.present()};
  };
  return {entry.end(),
          entry.horizon(),
          in.structs(entry.inputs(), input),
          in.structs(entry.notes(), note),
          in.structs(entry.taken(), taken),
          in.structs(entry.seat_changes(), change),
          entry.unix_ms()};
}

JournalLobby unpack_journal_lobby(flat::Unpacker& in, const wire::JournalLobby& lobby) {
  const auto seat = [&](const wire::JournalSeat& each) {
    return JournalSeat{
        in.text(each.car_name()),
        each.car_is_fixed(),
        each.own_car() != nullptr ? std::optional(flat::unpack(*each.own_car())) : std::nullopt,
        in.text(each.own_car_name()),
        each.bot_strength(),
        each.came(),
        each.expected(),
        each.left(),
        each.ticket_serial()};
  };
  return {flat::unpack(in, *lobby.setup()),
          in.tables(lobby.seats(), seat),
          in.text(lobby.track_name()),
          in.choice<Pace>(lobby.pace()),
          lobby.open(),
          lobby.when_not_full(),
          lobby.load_ms(),
          lobby.spectator_delay_ms(),
          lobby.max_spectators(),
          lobby.work_per_frame(),
          lobby.closed(),
          lobby.deadline_unix_ms(),
          lobby.takes_walk_ins()};
}

std::optional<JournalRecord> unpack_journal_record(flat::Unpacker& in,
                                                   const wire::JournalRecord& root) {
  using Cause = ReplayPause::Cause;
  if (const auto* entry = root.body_as_JournalEntry()) return unpack_journal_entry(in, *entry);
  if (const auto* lobby = root.body_as_JournalLobby()) return unpack_journal_lobby(in, *lobby);
  if (const auto* content = root.body_as_ReplayContent())
    return Content(in.numbers(content->baked()));
  if (const auto* world = root.body_as_JournalWorld()) {
    return JournalWorld{flat::unpack(in, world->constants()), in.numbers(world->config()),
                        world->first_hash()};
  }
  if (const auto* host = root.body_as_JournalHost()) {
    return JournalHost{in.text(host->boot_id()), in.numbers(host->locked_key()), host->moves(),
                       in.text(host->address())};
  }
  if (const auto* stop = root.body_as_JournalStop()) {
    JournalStop ours{in.choice<Cause>(stop->cause()), stop->unix_ms(), in.text(stop->target()),
                     in.text(stop->admin_url())};
    if (const wire::Redirect* to = stop->redirect()) {
      ours.redirect = {in.text(to->listen_url()), in.text(to->host()), to->port(),
                       in.text(to->web_url())};
    }
    return ours;
  }
  if (const auto* pause = root.body_as_ReplayPause()) {
    return ReplayPause{pause->frame(), in.choice<Cause>(pause->cause()), pause->began_unix_ms(),
                       pause->duration_ms()};
  }
  return std::nullopt;
}

}  // namespace

void append_journal_record(Bytes& file, const JournalRecord& record) {
  flat::Builder out;
  const auto finish = [&]<class Table>(flat::Offset<Table> body) {
    out.Finish(
        wire::CreateJournalRecord(out, wire::JournalBodyTraits<Table>::enum_value, body.Union()));
  };
  std::visit([&](const auto& each) { finish(JournalPacker{out}(each)); }, record);
  const ByteView body(out.GetBufferPointer(), out.GetSize());
  file.reserve(file.size() + journal_head_bytes + body.size() + journal_checksum_bytes);
  put(file, static_cast<std::uint32_t>(body.size()));
  put(file, ~static_cast<std::uint32_t>(body.size()));
  put_all(file, body);
  put(file, hash_bytes(body));
}

Result<JournalFileContents> read_journal(ByteView file) {
  JournalFileContents contents;
  for (ByteCursor cursor{file}; cursor.rest.size() >= journal_head_bytes;) {
    const auto fault = [&](const char* what) {
      return Error{"", "the record at byte " + std::to_string(contents.sound_size) + what};
    };
    const auto size = cursor.take<std::uint32_t>();
    if (size != ~cursor.take<std::uint32_t>()) return fault(" has no size");
    if (cursor.rest.size() < std::uint64_t{size} + journal_checksum_bytes) break;
    const ByteView body = cursor.take_bytes(size);
    if (cursor.take<std::uint64_t>() != hash_bytes(body)) return fault(" fails its checksum");
    flat::Unpacker in(body);
    const auto* root = in.root<wire::JournalRecord>(nullptr);
    std::optional<JournalRecord> record =
        root != nullptr ? unpack_journal_record(in, *root) : std::nullopt;
    if (!record || !in.ok()) return fault(" is not one that this build can read");
    contents.records.push_back(*std::move(record));
    contents.sound_size = file.size() - cursor.rest.size();
  }
  return contents;
}

Bytes encode_moved_match(const MovedMatch& match) {
  flat::Builder out;
  const MatchFiles& files = match.files;
  out.Finish(wire::CreateMovedMatchDirect(out, match.id.c_str(), match.move, match.source.c_str(),
                                          match.target.c_str(), match.ticket_key.c_str(),
                                          &files.lobby, &files.inputs, &files.replay),
             moved_match_identifier);
  return out.bytes();
}

Result<MovedMatch> decode_moved_match(ByteView bytes) {
  flat::Unpacker in(bytes);
  const Error unfit{"", "not a match that a Pitwall server has sent"};
  const auto* root = in.root<wire::MovedMatch>(moved_match_identifier);
  if (root == nullptr) return unfit;
  MovedMatch match{
      in.text(root->id()),
      root->move(),
      in.text(root->source()),
      in.text(root->target()),
      in.text(root->ticket_key()),
      {in.numbers(root->lobby()), in.numbers(root->inputs()), in.numbers(root->replay())}};
  if (!in.ok()) return unfit;
  return match;
}

}  // namespace pitwall

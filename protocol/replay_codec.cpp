#include <replay_generated.h>

#include "protocol/common_codec.hpp"
#include "protocol/replay_format.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

struct RecordPacker {
  flat::Builder& out;

  /// An empty list is left out, since most records have nothing in most of theirs.
  template <class Item, class Pack>
  auto list(const std::vector<Item>& items, Pack pack) const {
    return items.empty() ? decltype(out.structs(items, pack))() : out.structs(items, pack);
  }

  auto operator()(const ReplayHeader& header) const {
    const auto setup = flat::pack(out, header.setup);
    return wire::CreateReplayHeader(out, setup, flat::pack(out, header.constants),
                                    header.started_unix_ms);
  }
  auto operator()(const Content& content) const {
    const ByteView baked = content.bytes();
    return wire::CreateReplayContent(out, out.CreateVector(baked.data(), baked.size()));
  }
  auto operator()(const ReplayFrames& frames) const {
    const auto at = [&](const auto& item) {
      return static_cast<std::uint8_t>(item.frame - frames.first);
    };
    const auto inputs = list(frames.inputs, [&](const RecordedInput& each) {
      const InputArrival arrival = each.arrival.value_or(InputArrival{each.frame});
      return wire::ReplayInput(
          at(each), each.input.seat, static_cast<wire::Action>(each.input.action),
          static_cast<wire::Skill>(each.input.skill), static_cast<wire::ReplayEffect>(each.effect),
          each.arrival.has_value(), arrival.after_ms, each.frame - arrival.frame,
          each.frame - each.asked_frame);
    });
    const auto checks = frames.checks.empty() ? 0 : out.CreateVector(frames.checks);
    const auto events = list(frames.events, [&](const RecordedEvent& each) {
      const auto& [seat, kind, by, part, damage_j] = each.event;
      return wire::ReplayEvent(at(each), seat, static_cast<wire::ReplayEventKind>(kind), by, part,
                               damage_j);
    });
    const auto notes = list(frames.notes, [&](const SeatNote& note) {
      return wire::ReplayNote(at(note), note.seat, static_cast<wire::ReplayNoteKind>(note.kind),
                              static_cast<wire::Action>(note.action),
                              static_cast<wire::Skill>(note.skill), note.value);
    });
    return wire::CreateReplayFrames(out, frames.first, static_cast<std::uint8_t>(frames.count),
                                    frames.hash, inputs, checks, events, notes);
  }
  auto operator()(const Keyframe& keyframe) const {
    return wire::CreateReplayKeyframe(out, keyframe.frame, out.CreateVector(keyframe.state));
  }
  auto operator()(const ReplayRecovery& recovery) const {
    return wire::CreateReplayRecovery(out, recovery.unix_ms);
  }
  auto operator()(const ReplayPause& pause) const {
    return wire::CreateReplayPause(out, pause.frame,
                                   static_cast<wire::ReplayPauseCause>(pause.cause),
                                   pause.began_unix_ms, pause.duration_ms);
  }
  auto operator()(const MatchEnd& end) const { return flat::pack(out, end); }
};

ReplayFrames unpack_replay_frames(flat::Unpacker& in, const wire::ReplayFrames& frames) {
  const std::uint32_t first = frames.first();
  const auto input = [&](const wire::ReplayInput& each) {
    const std::uint32_t frame = first + each.at();
    return RecordedInput{
        frame,
        frame - each.late(),
        {each.seat(), in.choice<Action>(each.action()), in.choice<Skill>(each.skill())},
        in.choice<Effect>(each.effect()),
        each.arrived() != 0 ? std::optional(InputArrival{frame - each.waited(), each.after_ms()})
                            : std::nullopt};
  };
  const auto event = [&](const wire::ReplayEvent& each) {
    return RecordedEvent{first + each.at(),
                         {each.seat(), in.choice<RaceEvent::Kind>(each.kind()), each.by(),
                          each.part(), each.damage_j()}};
  };
  const auto note = [&](const wire::ReplayNote& each) {
    return SeatNote{first + each.at(),
                    each.seat(),
                    in.choice<SeatNote::Kind>(each.kind()),
                    each.value(),
                    in.choice<Action>(each.action()),
                    in.choice<Skill>(each.skill())};
  };
  return {first,
          frames.count(),
          frames.hash(),
          in.structs(frames.inputs(), input),
          in.numbers(frames.checks()),
          in.structs(frames.events(), event),
          in.structs(frames.notes(), note)};
}

std::optional<ReplayRecord> unpack_record(flat::Unpacker& in, const wire::Record& root) {
  if (const auto* header = root.body_as_ReplayHeader()) {
    return ReplayHeader{flat::unpack(in, *header->setup()), flat::unpack(in, header->constants()),
                        header->started_unix_ms()};
  }
  if (const auto* content = root.body_as_ReplayContent()) {
    return Content(in.numbers(content->baked()));
  }
  if (const auto* frames = root.body_as_ReplayFrames()) return unpack_replay_frames(in, *frames);
  if (const auto* keyframe = root.body_as_ReplayKeyframe()) {
    return Keyframe{keyframe->frame(), in.numbers(keyframe->state())};
  }
  if (const auto* recovery = root.body_as_ReplayRecovery()) {
    return ReplayRecovery{recovery->unix_ms()};
  }
  if (const auto* pause = root.body_as_ReplayPause()) {
    return ReplayPause{pause->frame(), in.choice<ReplayPause::Cause>(pause->cause()),
                       pause->began_unix_ms(), pause->duration_ms()};
  }
  if (const auto* end = root.body_as_MatchEnd()) return flat::unpack(in, *end);
  return std::nullopt;
}

}  // namespace

Bytes replay_format::encode_record(const ReplayRecord& record) {
  flat::Builder out;
  const auto finish = [&]<class Table>(flat::Offset<Table> body) {
    out.Finish(wire::CreateRecord(out, wire::RecordBodyTraits<Table>::enum_value, body.Union()));
  };
  std::visit([&](const auto& each) { finish(RecordPacker{out}(each)); }, record);
  return out.bytes();
}

std::optional<ReplayRecord> replay_format::decode_record(ByteView bytes) {
  flat::Unpacker in(bytes);
  const auto* root = in.root<wire::Record>(nullptr);
  if (root == nullptr) return std::nullopt;
  std::optional<ReplayRecord> record = unpack_record(in, *root);
  if (!in.ok()) return std::nullopt;
  return record;
}

void replay_format::put_input(Bytes& out, const RecordedInput& recorded) {
  const InputArrival arrival = recorded.arrival.value_or(InputArrival{});
  put(out, recorded.frame);
  put(out, recorded.asked_frame);
  put(out, recorded.input.seat);
  put(out, recorded.input.action);
  put(out, recorded.input.skill);
  put(out, recorded.effect);
  put(out, arrival.frame);
  put(out, arrival.after_ms);
}

std::uint16_t check_frame(std::span<const RecordedInput> inputs, std::uint64_t hash) {
  Bytes bytes;
  for (const RecordedInput& input : inputs) replay_format::put_input(bytes, input);
  put(bytes, hash);
  return static_cast<std::uint16_t>(hash_bytes(bytes));
}

}  // namespace pitwall

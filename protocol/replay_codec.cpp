// file   = "PWREPLAY" version:u32 ~version:u32 record*
// record = size:u32 ~size:u32 body[size] link[32]
// link   = SHA-256(previous link, body); the first follows the SHA-256 of the file's 16 bytes.
// The complements tell a changed number from a later version or a file that was cut off.
#include <replay_generated.h>

#include <algorithm>

#include "pitwall/protocol/replay.hpp"
#include "protocol/common_codec.hpp"

namespace pitwall {
namespace {

constexpr std::string_view replay_magic = "PWREPLAY";
constexpr std::size_t guarded_size = 8;
constexpr std::size_t preamble_size = replay_magic.size() + guarded_size;

void append_guarded(Bytes& out, std::uint32_t value) {
  flat::append_u32(out, value);
  flat::append_u32(out, ~value);
}

std::optional<std::uint32_t> read_guarded(ByteView bytes) {
  const std::uint32_t value = flat::read_u32(bytes);
  if (value != ~flat::read_u32(bytes.subspan(4))) return std::nullopt;
  return value;
}

struct RecordPacker {
  flat::Builder& out;

  auto operator()(const ReplayHeader& header) const {
    const auto setup = flat::pack(out, header.setup);
    return wire::CreateReplayHeader(out, setup, flat::pack(out, header.constants));
  }
  auto operator()(const Content& content) const {
    const ByteView baked = content.bytes();
    return wire::CreateReplayContent(out, out.CreateVector(baked.data(), baked.size()));
  }
  auto operator()(const ReplayFrames& frames) const {
    const auto inputs = flat::pack(out, frames.inputs);
    const auto checks = out.structs(frames.checks, [](const FrameCheck& check) {
      return wire::FrameCheck(check.frame, check.inputs_check, check.hash);
    });
    const auto events = out.structs(frames.events, [](const RecordedEvent& recorded) {
      const auto& [seat, kind, by, part, damage_j] = recorded.event;
      return wire::Event(recorded.frame, seat, static_cast<wire::EventKind>(kind), by, part,
                         damage_j);
    });
    return wire::CreateReplayFrames(out, frames.first, frames.count, inputs, checks, events);
  }
  auto operator()(const MatchEnd& end) const { return flat::pack(out, end); }
};

Bytes encode_record(const ReplayRecord& record) {
  flat::Builder out;
  const auto finish = [&]<class Table>(flat::Offset<Table> body) {
    out.Finish(wire::CreateRecord(out, wire::RecordBodyTraits<Table>::enum_value, body.Union()));
  };
  std::visit([&](const auto& each) { finish(RecordPacker{out}(each)); }, record);
  return out.bytes();
}

std::optional<ReplayRecord> unpack_record(flat::Unpacker& in, const wire::Record& root) {
  if (const auto* header = root.body_as_ReplayHeader()) {
    return ReplayHeader{flat::unpack(in, *header->setup()), flat::unpack(in, header->constants())};
  }
  if (const auto* content = root.body_as_ReplayContent()) {
    return Content(in.numbers(content->baked()));
  }
  if (const auto* frames = root.body_as_ReplayFrames()) {
    return ReplayFrames{
        frames->first(), frames->count(), flat::unpack(in, frames->inputs()),
        in.structs(frames->checks(),
                   [](const wire::FrameCheck& check) {
                     return FrameCheck{check.frame(), check.inputs_check(), check.hash()};
                   }),
        in.structs(frames->events(), [&](const wire::Event& event) {
          return RecordedEvent{event.frame(),
                               {event.seat(), in.choice<RaceEvent::Kind>(event.kind()), event.by(),
                                event.part(), event.damage_j()}};
        })};
  }
  if (const auto* end = root.body_as_MatchEnd()) return flat::unpack(in, *end);
  return std::nullopt;
}

std::optional<ReplayRecord> decode_record(ByteView body) {
  flat::Unpacker in(body);
  const auto* root = in.root<wire::Record>(nullptr);
  if (root == nullptr) return std::nullopt;
  std::optional<ReplayRecord> record = unpack_record(in, *root);
  if (!in.ok()) return std::nullopt;
  return record;
}

}  // namespace

std::uint32_t check_inputs(std::span<const AppliedInput> inputs) {
  Bytes bytes;
  for (const auto& [frame, asked_frame, input, sequence] : inputs) {
    flat::append_u32(bytes, frame);
    flat::append_u32(bytes, asked_frame);
    bytes.push_back(input.seat);
    bytes.push_back(static_cast<std::uint8_t>(input.action));
    bytes.push_back(static_cast<std::uint8_t>(input.skill));
  }
  return static_cast<std::uint32_t>(hash_bytes(bytes));
}

Bytes ReplayWriter::write(std::span<const ReplayRecord> records) {
  Bytes bytes;
  if (!link_) {
    bytes.assign(replay_magic.begin(), replay_magic.end());
    append_guarded(bytes, replay_format_version);
    link_ = sha256(bytes);
  }
  for (const ReplayRecord& record : records) {
    const Bytes body = encode_record(record);
    link_ = sha256(*link_, body);
    append_guarded(bytes, static_cast<std::uint32_t>(body.size()));
    bytes.insert(bytes.end(), body.begin(), body.end());
    bytes.insert(bytes.end(), link_->begin(), link_->end());
  }
  return bytes;
}

ReplayReader::ReplayReader(ByteView file)
    : file_(file), offset_(preamble_size), link_(sha256(file.first(preamble_size))) {}

Result<ReplayReader> ReplayReader::open(ByteView file) {
  if (file.empty()) return Error{"", "the file is empty"};
  if (file.size() < preamble_size ||
      !std::equal(replay_magic.begin(), replay_magic.end(), file.begin())) {
    return Error{"", "not a Pitwall replay"};
  }
  const std::optional<std::uint32_t> version = read_guarded(file.subspan(replay_magic.size()));
  if (!version) return Error{"format_version", "is damaged"};
  if (*version != replay_format_version) {
    return Error{"format_version", "the replay has " + std::to_string(*version) +
                                       ", this build reads " +
                                       std::to_string(replay_format_version)};
  }
  return ReplayReader(file);
}

ReplayReader::Entry ReplayReader::next() {
  const std::size_t start = offset_;
  const ByteView rest = file_.subspan(start);
  if (rest.empty()) return {Status::finished, start};
  if (rest.size() < guarded_size) return {Status::cut_off, start};
  const std::optional<std::uint32_t> size = read_guarded(rest);
  if (!size) {
    // After a power cut a file system may give the file's last blocks as zeros.
    const bool blank = std::ranges::all_of(rest, [](std::uint8_t byte) { return byte == 0; });
    return {blank ? Status::cut_off : Status::changed, start};
  }
  if (rest.size() - guarded_size < std::uint64_t{*size} + sizeof(Digest)) {
    return {Status::cut_off, start};
  }
  const ByteView body = rest.subspan(guarded_size, *size);
  link_ = sha256(link_, body);
  offset_ += guarded_size + *size + sizeof(Digest);
  Entry entry{Status::intact, start, decode_record(body)};
  if (!std::ranges::equal(link_, rest.subspan(guarded_size + *size, sizeof(Digest)))) {
    entry.status = Status::changed;
  } else if (!entry.record) {
    entry.status = Status::unknown;
  }
  return entry;
}

}  // namespace pitwall

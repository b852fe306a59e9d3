#include "protocol/journal.hpp"

#include "protocol/little_endian.hpp"
#include "sim/math/hash.hpp"

namespace pitwall {
namespace {

constexpr std::size_t entry_head_bytes = 16;
constexpr std::size_t entry_input_bytes = 22;
constexpr std::size_t entry_note_bytes = 12;
constexpr std::size_t entry_checksum_bytes = 8;

void put_closed_input(Bytes& out, const ClosedInput& closed) {
  const InputArrival arrival = closed.arrival.value_or(InputArrival{});
  put(out, closed.frame);
  put(out, closed.asked_frame);
  put(out, closed.input.seat);
  put(out, closed.input.action);
  put(out, closed.input.skill);
  put(out, closed.sequence);
  put(out, closed.arrival.has_value());
  put(out, arrival.frame);
  put(out, arrival.after_ms);
}

ClosedInput take_closed_input(ByteCursor& in) {
  ClosedInput closed{{in.take<std::uint32_t>(),
                      in.take<std::uint32_t>(),
                      {in.take<std::uint8_t>(), in.take<Action>(), in.take<Skill>()},
                      in.take<std::uint32_t>()}};
  const bool arrived = in.take<bool>();
  const InputArrival arrival{in.take<std::uint32_t>(), in.take<std::uint16_t>()};
  if (arrived) closed.arrival = arrival;
  return closed;
}

void put_seat_note(Bytes& out, const SeatNote& note) {
  put(out, note.frame);
  put(out, note.seat);
  put(out, note.kind);
  put(out, note.value);
  put(out, note.action);
  put(out, note.skill);
}

SeatNote take_seat_note(ByteCursor& in) {
  return {in.take<std::uint32_t>(), in.take<std::uint8_t>(), in.take<SeatNote::Kind>(),
          in.take<std::uint32_t>(), in.take<Action>(),       in.take<Skill>()};
}

std::optional<JournalEntry> take_journal_entry(ByteCursor& in) {
  const ByteView whole = in.rest;
  if (whole.size() < entry_head_bytes) return std::nullopt;
  JournalEntry entry{in.take<std::uint32_t>(), in.take<std::uint32_t>()};
  const std::uint64_t inputs = in.take<std::uint32_t>();
  const std::uint64_t notes = in.take<std::uint32_t>();
  const std::uint64_t body_bytes = inputs * entry_input_bytes + notes * entry_note_bytes;
  if (in.rest.size() < body_bytes + entry_checksum_bytes) return std::nullopt;
  ByteCursor body{in.take_bytes(static_cast<std::size_t>(body_bytes))};
  const ByteView covered = whole.first(whole.size() - in.rest.size());
  if (in.take<std::uint64_t>() != hash_bytes(covered)) return std::nullopt;
  while (entry.inputs.size() < inputs) entry.inputs.push_back(take_closed_input(body));
  while (entry.notes.size() < notes) entry.notes.push_back(take_seat_note(body));
  return entry;
}

}  // namespace

void append_journal_entry(Bytes& file, const JournalEntry& entry) {
  const std::size_t start = file.size();
  put(file, entry.end);
  put(file, entry.horizon);
  put(file, static_cast<std::uint32_t>(entry.inputs.size()));
  put(file, static_cast<std::uint32_t>(entry.notes.size()));
  for (const ClosedInput& input : entry.inputs) put_closed_input(file, input);
  for (const SeatNote& note : entry.notes) put_seat_note(file, note);
  put(file, hash_bytes(ByteView(file).subspan(start)));
}

std::vector<JournalEntry> read_journal(ByteView file) {
  std::vector<JournalEntry> entries;
  ByteCursor in{file};
  while (std::optional<JournalEntry> entry = take_journal_entry(in)) {
    entries.push_back(*std::move(entry));
  }
  return entries;
}

}  // namespace pitwall

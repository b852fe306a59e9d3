#include "server/match/relay.hpp"

#include <algorithm>
#include <utility>

#include "protocol/seat_tracker.hpp"

namespace pitwall {
namespace {

SeatNote::Kind note_for(RefusalReason refusal) {
  if (refusal == RefusalReason::too_far_ahead) return SeatNote::Kind::too_far_ahead;
  return refusal == RefusalReason::other_seat ? SeatNote::Kind::other_seat
                                              : SeatNote::Kind::too_fast;
}

}  // namespace

Relay::Relay(std::size_t seats, std::uint32_t max_presses_per_s)
    : seats_(seats, SeatInputs{InputQueue(max_presses_per_s)}) {}

void Relay::start(Instant now) {
  began_ = true;
  opened_at_ = now;
  clock = FrameClock(now);
}

void Relay::restore(const JournalEntry& history, Instant now) {
  start(now);
  log.restore(history);
  journal.go_on();
  present_ = log.present_before(open_frame());
  notes_.assign(history.notes.begin(), history.notes.end());
  for (const SeatNote& note : notes_) {
    if (changes_presence(note)) seats_[note.seat].awaited = note.kind == SeatNote::Kind::joined;
  }
  std::vector<std::uint32_t> unacted(seats_.size());
  for (const ClosedInput& closed : history.inputs) {
    if (closed.arrival) unacted[closed.input.seat] = closed.sequence + 1;
  }
  for (const TakenInput& taken : history.taken) {
    seats_[taken.seat].queue.restore(taken, taken.asked.sequence < unacted[taken.seat]);
  }
}

void Relay::end_pause(Instant now) {
  clock = FrameClock(now);
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    if (!std::exchange(seats_[seat].awaited, false)) continue;
    note(static_cast<std::uint8_t>(seat), SeatNote::Kind::dropped);
  }
}

std::optional<RefusalReason> Relay::ask(std::uint8_t seat, const AskedInput& input, bool own_seat,
                                        Instant arrived) {
  const Duration open_for = std::max(arrived - opened_at_, Duration::zero());
  const std::optional<RefusalReason> refusal =
      seats_[seat].queue.push(input, own_seat, open_frame(), open_for);
  journal.add(TakenInput{seat, input, InputQueue::arrival_at(open_frame(), open_for), refusal});
  if (refusal) note_refusal(seat, input, note_for(*refusal));
  return refusal;
}

void Relay::note(std::uint8_t seat, SeatNote::Kind kind, std::uint32_t value) {
  // No frame ran without this player, so the replay knows of no drop.
  if (kind == SeatNote::Kind::joined && std::exchange(seats_[seat].awaited, false)) return;
  keep({open_frame(), seat, kind, value});
}

void Relay::note_refusal(std::uint8_t seat, const AskedInput& input, SeatNote::Kind why) {
  keep({open_frame(), seat, why, input.frame, input.action, input.skill});
}

void Relay::keep(const SeatNote& note) {
  notes_.push_back(note);
  journal.add(note);
}

void Relay::forget_notes_before(std::uint32_t frame) {
  while (!notes_.empty() && notes_.front().frame < frame) notes_.pop_front();
}

std::span<const ClosedInput> Relay::close_frame(std::uint64_t present, Instant now) {
  const std::uint32_t frame = open_frame();
  const bool presence_changed = note_presence(present);
  const Duration open_for = now - std::exchange(opened_at_, now);
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    gather_inputs(static_cast<std::uint8_t>(seat), open_for);
  }
  for (; !bot_inputs_.empty() && bot_inputs_.front().frame <= frame; bot_inputs_.pop_front()) {
    log.add(ClosedInput{{frame, bot_inputs_.front().frame, bot_inputs_.front().input}});
  }
  log.close_frame();
  const std::span<const ClosedInput> inputs = log.inputs_between(frame, frame + 1);
  journal.after_frame(presence_changed || !inputs.empty());
  return inputs;
}

void Relay::gather_inputs(std::uint8_t seat, Duration open_for) {
  const std::uint32_t frame = open_frame();
  SeatInputs& source = seats_[seat];
  for (std::size_t taken = 0; taken < max_inputs_per_frame; ++taken) {
    const std::optional<InputQueue::Waiting> next = source.queue.pop(frame);
    if (!next) break;
    const AskedInput& asked = next->asked;
    log.add(ClosedInput{{frame, asked.frame, {seat, asked.action, asked.skill}, asked.sequence},
                        next->arrival});
  }
  source.queue.refill(open_for);
  if (std::exchange(source.quitting, false)) {
    log.add(ClosedInput{{frame, frame, {seat, Action::quit}}});
  }
}

bool Relay::note_presence(std::uint64_t present) {
  const std::uint64_t changed = std::exchange(present_, present) ^ present;
  for (std::size_t seat = 0; changed != 0 && seat < seats_.size(); ++seat) {
    if ((changed >> seat & 1) == 0) continue;
    log.add(SeatChange{open_frame(), static_cast<std::uint8_t>(seat), (present >> seat & 1) != 0});
  }
  return changed != 0;
}

void Relay::stop() {
  for (std::size_t seat = 0; seat < seats_.size(); ++seat) {
    while (const std::optional<InputQueue::Waiting> left = seats_[seat].queue.pop(UINT32_MAX)) {
      note_refusal(static_cast<std::uint8_t>(seat), left->asked, SeatNote::Kind::after_the_end);
    }
  }
}

std::uint32_t Relay::next_applied(std::uint8_t seat, std::uint32_t frame) const {
  for (const ClosedInput& closed : log.inputs_between(frame, open_frame())) {
    if (closed.input.seat == seat && closed.arrival) return closed.sequence;
  }
  return seats_[seat].queue.next_applied();
}

}  // namespace pitwall

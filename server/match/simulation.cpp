#include "server/match/simulation.hpp"

#include <utility>

#include "client/frame_steps.hpp"
#include "pitwall/protocol/snapshot_codec.hpp"
#include "protocol/receipt_format.hpp"

namespace pitwall {

MatchSimulation::MatchSimulation(Race race, const Lineup& lineup, SimulationOptions options)
    : race_(std::move(race)),
      recorder_(lineup.setup, lineup.content),
      options_(std::move(options)) {
  for (std::size_t seat = 0; seat < lineup.setup.seats.size(); ++seat) {
    if (!lineup.setup.seats[seat].server_bot) continue;
    bots_.emplace_back(
        static_cast<std::uint8_t>(seat), lineup.setup.seed,
        seat < lineup.bot_strengths.size() ? lineup.bot_strengths[seat] : BotStrength::expert);
  }
}

BatchResult MatchSimulation::run(const Batch& batch) {
  BatchResult result;
  std::span<const ClosedInput> inputs = batch.inputs;
  std::span<const SeatNote> notes = batch.notes;
  const Instant slice_end = options_.now() + options_.slice;
  const auto done = [&] { return race_.frame() >= batch.end || race_.over(); };
  while (!done() && (batch.whole || result.costs.empty() || options_.now() < slice_end)) {
    for (const SeatNote& note : take_frame(notes, race_.frame())) record(note);
    step(take_frame(inputs, race_.frame()), result);
  }
  result.frame = race_.frame();
  result.over = race_.over();
  result.last = batch.last && done();
  if (result.last) {
    for (const SeatNote& note : notes) {
      if (note.frame == race_.frame() || note.is_refusal()) record(note);
    }
    for (const ClosedInput& unused : inputs) {
      if (!unused.arrival) continue;
      recorder_.record_refusal(unused.input, unused.asked_frame, SeatNote::Kind::after_the_end);
    }
  }
  if (batch.snapshot != SnapshotKind::none) result.snapshot = save(batch.snapshot);
  result.records = recorder_.take_records();
  if (result.over || result.last || !result.hashes.empty() || !result.receipts.empty() ||
      !result.records.empty()) {
    result.ending = ending();
  }
  return result;
}

void MatchSimulation::step(std::span<const ClosedInput> inputs, BatchResult& result) {
  FrameCost& cost = result.costs.emplace_back();
  auto end_stage = [&, began = options_.now()](FrameStage stage) mutable {
    const Instant now = options_.now();
    cost.stages_s[static_cast<std::size_t>(stage)] = to_seconds(now - std::exchange(began, now));
  };
  inputs_.clear();
  applied_.clear();
  arrivals_.clear();
  for (const ClosedInput& closed : inputs) {
    inputs_.push_back(closed.input);
    applied_.push_back(closed);
    arrivals_.push_back(closed.arrival);
  }
  race_.step(inputs_);
  cost.contacts = race_.world().contact_count();
  cost.counters = race_.world().counters();
  end_stage(FrameStage::simulate);

  const std::uint32_t frames = race_.frame();
  if (frames % frames_per_hash == 0) result.hashes.push_back({frames - 1, race_.hash()});
  end_stage(FrameStage::hash);

  for (BotDriver& bot : bots_) {
    for (const AppliedInput& input : bot.decide(race_)) result.bot_inputs.push_back(input);
  }
  end_stage(FrameStage::bots);

  recorder_.record_frame(race_, applied_, arrivals_);
  if (options_.receipt_key) sign_receipts(inputs, result);
  if (options_.frames_per_saved_state > 0 && frames % options_.frames_per_saved_state == 0) {
    result.spectator_states.push_back(save(SnapshotKind::plain));
  }
  end_stage(FrameStage::record);
}

void MatchSimulation::sign_receipts(std::span<const ClosedInput> inputs,
                                    BatchResult& result) const {
  auto receipt = recorder_.receipts().begin();
  for (const ClosedInput& closed : inputs) {
    if (!closed.arrival) continue;
    result.receipts.push_back(
        {closed.input.seat, {closed.sequence, sign_receipt(*receipt++, *options_.receipt_key)}});
  }
}

void MatchSimulation::record(const SeatNote& note) {
  if (note.is_refusal()) {
    recorder_.record_refusal({note.seat, note.action, note.skill}, note.value, note.kind);
  } else if (note.kind == SeatNote::Kind::round_trip) {
    recorder_.record_round_trip(note.seat, note.value);
  } else {
    recorder_.record_note(note.seat, note.kind);
  }
}

EncodedState MatchSimulation::save(SnapshotKind kind) const {
  return {race_.frame(), encode_snapshot(race_.snapshot()),
          kind == SnapshotKind::labelled ? encode_snapshot(race_.labelled_snapshot()) : Bytes()};
}

Ending MatchSimulation::ending() const {
  ReplayRecorder copy = recorder_;
  Ending ending{.end = copy.finish(race_)};
  ending.records = copy.take_records();
  ending.records.pop_back();
  return ending;
}

}  // namespace pitwall

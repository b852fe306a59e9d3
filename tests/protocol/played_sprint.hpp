#pragma once

#include "protocol/receipt_format.hpp"
#include "protocol/replay_recorder.hpp"
#include "tests/protocol/samples.hpp"

// A match as a server records it, with arrivals, notes and receipts.
namespace pitwall::samples {

inline SigningKey sprint_key() { return SigningKey({7}); }

struct Press {
  std::uint32_t frame = 0;
  std::uint32_t asked_frame = 0;
  Input input;
  InputArrival arrival;
};

/// Seat 0 boosts in the countdown, then three frames late, then too soon after.
inline std::vector<Press> sprint_presses() {
  return {{100, 100, {0}, {98, 9}}, {200, 197, {0}, {200, 4}}, {210, 210, {0}, {208, 1}}};
}

struct PlayedSprint {
  /// It is aborted at `frames`, if it lasts that long. `player` has seat 0.
  explicit PlayedSprint(const std::vector<Press>& presses, std::uint32_t frames = UINT32_MAX,
                        const std::string& player = "ada") {
    const RaceSetup setup = sprint_setup();
    const std::vector content{bake_track(setup.track), bake_car(setup.cars[0])};
    ReplayRecorder recorder({.match_id = "m1",
                             .seed = setup.seed,
                             .track = content[0].ref(),
                             .seats = {{content[1].ref(), player}, {content[1].ref(), "bob"}}},
                            content);
    recorder.record_note(0, SeatNote::Kind::joined);
    recorder.record_round_trip(0, 48);
    Race race = must(Race::create(setup));
    while (!race.over() && race.frame() < frames) run_frame(race, recorder, presses);
    end = recorder.finish(race, "stopped");
    records = recorder.take_records();
  }

  std::vector<ReplayRecord> records;
  Bytes receipts;  ///< Seat 0's.
  MatchEnd end;

 private:
  void run_frame(Race& race, ReplayRecorder& recorder, const std::vector<Press>& presses) {
    std::vector<Input> inputs;
    std::vector<AppliedInput> applied;
    std::vector<std::optional<InputArrival>> arrivals;
    for (const Press& press : presses) {
      if (press.frame != race.frame()) continue;
      inputs.push_back(press.input);
      applied.push_back({press.frame, press.asked_frame, press.input});
      arrivals.emplace_back(press.arrival);
    }
    race.step(inputs);
    recorder.record_frame(race, applied, arrivals);
    for (const Receipt& receipt : recorder.receipts()) {
      if (receipt.input.input.seat != 0) continue;
      for (const std::uint8_t byte : sign_receipt(receipt, sprint_key())) receipts.push_back(byte);
    }
  }
};

}  // namespace pitwall::samples

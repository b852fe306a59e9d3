#include <random>

#include "pitwall/client/replay_player.hpp"
#include "pitwall/client/verifier.hpp"
#include "protocol/receipt_format.hpp"
#include "protocol/replay_recorder.hpp"
#include "tests/protocol/played_sprint.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::must;
using samples::PlayedSprint;
using samples::sprint_key;

constexpr std::uint32_t sprint_frames = 220;

const PlayedSprint& honest_sprint() {
  static const PlayedSprint played(samples::sprint_presses(), sprint_frames);
  return played;
}

Verification audit(const std::vector<ReplayRecord>& records, ByteView receipts) {
  return verify_replay(encode_replay(records, sprint_key()),
                       {{sprint_key().public_key()}, must(read_receipts(receipts))});
}

TEST_CASE("An honest replay bears out the receipt of each input") {
  const PlayedSprint& honest = honest_sprint();
  const std::vector<SignedReceipt> receipts = must(read_receipts(honest.receipts));
  REQUIRE(receipts.size() == 3);
  CHECK(receipts[0].receipt.input.effect == Effect::race_not_started);
  CHECK(receipts[1].receipt.input ==
        RecordedInput{200, 197, {0, Action::press, Skill::boost}, Effect::acted, {{200, 4}}});
  const Verification verification = audit(honest.records, honest.receipts);
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.receipts == 3);
}

TEST_CASE("Receipts expose a replay that the holder of the key made again") {
  std::vector<samples::Press> presses = samples::sprint_presses();
  std::uint32_t frames = sprint_frames;
  std::string player = "ada";
  std::string expected;
  SECTION("without the press") {
    presses.erase(presses.begin() + 1);
    expected = "press of boost on frame 200, but the replay lacks it";
  }
  SECTION("with the press a frame later") {
    ++presses[1].frame;
    expected = "the replay lacks it";
  }
  SECTION("with the press said to have come early") {
    presses[1].arrival.frame = 190;
    expected = "another asked frame, arrival or effect";
  }
  SECTION("with a boost for the rival") {
    presses.push_back({190, 190, {1}, {189}});
    expected = "by then the replay's race is another";
  }
  SECTION("aborted before the press") {
    frames = 150;
    expected = "the replay ends before it";
  }
  SECTION("with another player in the seat") {
    player = "eve";
    expected = "other players";
  }
  const PlayedSprint remade(presses, frames, player);
  REQUIRE(audit(remade.records, remade.receipts).verdict == Verdict::holds);
  const Verification verification = audit(remade.records, honest_sprint().receipts);
  CHECK(verification.verdict == Verdict::mismatch);
  CHECK_THAT(verification.reason, Contains(expected));
}

TEST_CASE("A replay that lost acknowledged frames in a crash is incomplete and no forgery") {
  PlayedSprint crashed(samples::sprint_presses(), 150);
  crashed.records.insert(crashed.records.end() - 1, ReplayRecovery{1});
  const Verification verification = audit(crashed.records, honest_sprint().receipts);
  CHECK(verification.verdict == Verdict::incomplete);
  CHECK(verification.receipts == 1);
}

TEST_CASE("A receipt that the server did not sign says nothing against a replay") {
  const PlayedSprint& honest = honest_sprint();
  for (std::size_t at = 0; at < honest.receipts.size() / 3; ++at) {
    Bytes changed = honest.receipts;
    changed[at] ^= 1U << (at % 8);
    REQUIRE_FALSE(read_receipts(changed));
  }
  Receipt invented = must(read_receipts(honest.receipts))[1].receipt;
  invented.input.frame = 199;
  CHECK(audit(honest.records, sign_receipt(invented, SigningKey({9}))).verdict ==
        Verdict::unusable);
  invented.match_id = "another";
  CHECK_THAT(audit(honest.records, sign_receipt(invented, sprint_key())).reason,
             Contains("none of the receipts"));
}

TEST_CASE("A flood of refusals hides no drop and a steady round trip is seldom written") {
  const RaceSetup setup = samples::sprint_setup(1);
  Race race = must(Race::create(setup));
  ReplayRecorder recorder(setup);
  while (race.frame() < 200) {
    recorder.record_round_trip(0, race.frame() < 100 ? 40 + race.frame() % 3 : 90);
    race.step({});
    recorder.record_frame(race, std::span<const Input>());
  }
  for (int i = 0; i < 1000; ++i) recorder.record_refusal({}, 5, SeatNote::Kind::too_fast);
  recorder.record_note(0, SeatNote::Kind::dropped);
  recorder.finish(race, "stopped");
  const Bytes file = encode_replay(recorder.take_records());
  CHECK(verify_replay(file).verdict == Verdict::holds);
  const std::vector<SeatNote> notes = must(load_replay(file)).notes;
  REQUIRE(notes.size() == 2 + 16 + 1);
  CHECK(notes[1] == SeatNote{100, 0, SeatNote::Kind::round_trip, 90});
  CHECK(notes.back() == SeatNote{200, 0, SeatNote::Kind::dropped});
}

/// Three minutes of 8 seats, with all that is noise in a real race drawn at random.
std::size_t frame_record_bytes(std::uint32_t inputs_per_second) {
  std::mt19937_64 random(1);
  const auto below = [&](std::uint32_t end) { return static_cast<std::uint32_t>(random() % end); };
  const auto byte = [&](std::uint32_t end) { return static_cast<std::uint8_t>(below(end)); };
  std::vector<ReplayRecord> records;
  for (std::uint32_t frame = 0; frame < 180 * frames_per_second; ++frame) {
    if (frame % frames_per_record == 0)
      records.emplace_back(ReplayFrames{frame, frames_per_record, random()});
    auto& record = std::get<ReplayFrames>(records.back());
    for (std::uint8_t seat = 0; seat < 8; ++seat) {
      if (below(600) == 0)
        record.notes.push_back({frame, seat, SeatNote::Kind::round_trip, 20 + below(130)});
      if (below(240) == 0) {
        record.events.push_back({frame,
                                 {seat, RaceEvent::Kind::hit, byte(8), byte(4),
                                  1.0F / static_cast<float>(1 + below(9999))}});
      }
      if (below(frames_per_second) >= inputs_per_second) continue;
      record.inputs.push_back({frame,
                               frame,
                               {seat, Action{byte(2)}, Skill{byte(8)}},
                               Effect{byte(3)},
                               InputArrival{frame - below(4), byte(17)}});
    }
    if (!record.inputs.empty() && record.inputs.back().frame == frame) {
      record.checks.push_back(check_frame({}, random()));
    }
  }
  return encode_replay(records, sprint_key()).size();
}

TEST_CASE("Three minutes of 8 busy players take under 100 KB beside content and keyframes") {
  CHECK(frame_record_bytes(3) < 100'000);
}

}  // namespace
}  // namespace pitwall

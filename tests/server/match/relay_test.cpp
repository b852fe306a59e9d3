// The clock with the simulation and the journal behind it.
#include "client/frame_steps.hpp"
#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

constexpr Duration for_ever = std::chrono::hours(1);

std::size_t receipts_of(const Player& player) {
  if (player.client.receipts().empty()) return 0;
  return samples::must(read_receipts(player.client.receipts())).size();
}

/// The hash at which the journal's inputs leave a new race, at its end or after `frames`.
std::uint64_t hash_by_journal(const Rig& rig, std::uint32_t frames) {
  std::vector<ClosedInput> inputs;
  std::vector<JournalEntry> entries;
  for (const JournalRecord& record : samples::must(read_journal(rig.back_end.journal)).records) {
    entries.push_back(std::get<JournalEntry>(record));
  }
  for (const JournalEntry& entry : entries) {
    inputs.insert(inputs.end(), entry.inputs.begin(), entry.inputs.end());
  }
  REQUIRE(entries.back().horizon >= frames);
  Race race = samples::must(build_race(rig.match.lineup()));
  for (std::span<const ClosedInput> rest = inputs; race.frame() < frames;) {
    step_race(race, take_frame(rest, race.frame()));
  }
  return race.hash();
}

TEST_CASE("A slow simulation changes neither when frames are sent nor where inputs land") {
  const auto play = [](Duration batch_time) {
    Rig rig({.seats = 2});
    rig.back_end.batch_time = batch_time;
    Player& player = rig.join(0);
    const Player& other = rig.join(1);
    for (const std::uint32_t frame : {200U, 233U, 261U}) {
      rig.run_to(frame - 3);
      player.client.ask(frame, Action::press, Skill::boost);
      rig.run_to(frame + 1);
      CHECK(other.client.frame() == frame + 1);
    }
    rig.run_to_end();
    CHECK(rig.count(MatchEvent::Kind::late_input) == 0);
    CHECK(other.client.frame() == rig.match.end().frames);
    CHECK(other.client.race()->hash() == rig.match.end().hash);
    CHECK(other.client.stats().desyncs == 0);
    return rig.match.end();
  };
  CHECK(play({}) == play(std::chrono::milliseconds(700)));
}

TEST_CASE("Receipts and hashes come within a quarter of a second from ten frames a batch") {
  Rig rig(sprint_plan({.seats = 1}), {});
  rig.back_end.receipt_key = SigningKey({1});
  rig.back_end.batch_time = frame_period;
  Player& player = rig.join(0, Mode::predict);
  rig.run_to(190);
  player.client.ask(200, Action::press, Skill::boost);
  rig.run_to(215);
  CHECK(receipts_of(player) == 1);
  for (std::uint32_t frame = 215; frame < 260; rig.run_to(++frame)) {
    REQUIRE(player.client.stats().hashes_checked >= (frame - 15) / frames_per_hash);
  }
  CHECK(rig.back_end.batches == 26);
}

TEST_CASE("The result is announced on the frame of the finish") {
  Rig rig({.seats = 2, .rounds = GENERATE(1U, 2U), .seed = GENERATE(1U, 2U)});
  rig.join(0, Mode::light);
  rig.join(1, Mode::light);
  rig.run_to_end();
  CHECK(rig.match.closed_frames() == rig.match.end().frames);
}

TEST_CASE("Clients stop at the finish and an input on a later frame is noted as after the end") {
  Rig first({.seats = 1});
  first.join(0, Mode::light);
  first.run_to_end();
  const std::uint32_t frames = first.match.end().frames;

  Rig rig({.seats = 1});
  rig.back_end.batch_time = 20 * frame_period;
  Player& player = rig.join(0, Mode::predict);
  rig.run_to(frames - 10);
  player.client.ask(frames + 2, Action::press, Skill::boost);
  player.client.ask(frames + 300, Action::press, Skill::brake);
  rig.run_to_end();
  CHECK(rig.match.closed_frames() > frames + 2);
  CHECK(rig.match.end() == first.match.end());
  CHECK(player.client.race()->frame() == frames);
  CHECK(player.client.stats().desyncs == 0);
  CHECK(player.client.stats().inputs_applied == 0);
  CHECK(rig.recorded_inputs().empty());
  CHECK(rig.recorded_notes(SeatNote::Kind::after_the_end).size() == 2);
  rig.check_agreement({});
}

TEST_CASE("A rejoin gets the last simulated frame and the frames since") {
  Rig rig({.seats = 2, .rounds = 2});
  rig.back_end.batch_time = 15 * frame_period;
  Player& stayer = rig.join(0);
  rig.cut(rig.join(1));
  rig.run_to(300);
  const Player& returned = rig.join(1);
  stayer.client.ask(325, Action::press, Skill::brake);
  rig.run_to(340);
  CHECK(returned.client.stats().snapshots == 1);
  CHECK(returned.client.frame() == 340);
  CHECK(returned.client.race()->hash() == stayer.client.race()->hash());
  rig.run_to_end();
  rig.check_agreement({&returned.client});
}

TEST_CASE("A match whose simulation hangs is ended with its reason and every receipt holds") {
  const SigningKey key({1});
  Rig rig({.seats = 1, .rounds = 3});
  rig.back_end.receipt_key = key;
  Player& player = rig.join(0);
  rig.run_to(190);
  player.client.ask(205, Action::press, Skill::boost);
  rig.run_to(210);
  REQUIRE(receipts_of(player) == 1);
  rig.back_end.batch_time = for_ever;
  const bool deleted = GENERATE(false, true);
  if (deleted) {
    rig.run_to(250);
    rig.match.abort("deleted", rig.now);
  }
  rig.run_to_end();
  const MatchEnd& end = rig.match.end();
  CHECK(end.outcome == Outcome::aborted);
  CHECK(end.reason == (deleted ? "deleted"
                               : "the simulation fell more than 3 s behind the clock "
                                 "(max_simulation_lag_s)"));
  CHECK(end.frames == 210);
  CHECK(rig.now <= Instant() + (deleted ? 281 : 422) * frame_period);
  CHECK(rig.count(MatchEvent::Kind::fell_behind) == (deleted ? 0 : 1));
  CHECK(std::get<MatchEnd>(rig.records.back()) == end);
  CHECK(rig.recorded_inputs().size() == 1);
  CHECK(player.client.end() == end);
  CHECK(player.client.stats().desyncs == 0);
  const Verification verification = verify_replay(
      encode_replay(rig.records, key),
      {.receipts = samples::must(read_receipts(player.client.receipts())), .any_signer = true});
  CHECK(verification.verdict == Verdict::holds);
}

TEST_CASE("An abort simulates the frames that players already have") {
  Rig rig({.seats = 1});
  const Player& player = rig.join(0);
  rig.run_to(207);
  rig.match.abort("enough", rig.now);
  rig.settle();
  CHECK(rig.match.end().frames == 207);
  rig.check_agreement({&player.client});
}

TEST_CASE("An unpaced player is not charged for the time that a frame waits to be simulated") {
  Rig rig({.seats = 1, .pace = Pace::fast});
  Player& player = rig.join(0);
  rig.run_to(5);
  rig.back_end.batch_time = std::chrono::seconds(5);
  player.silent = true;
  rig.tick();
  REQUIRE(rig.match.simulated_frames() + 1 == rig.match.closed_frames());
  rig.now += rig.back_end.batch_time;
  rig.settle();
  CHECK(rig.match.deadline() == rig.now + MatchOptions().patience);
  CHECK(rig.count(MatchEvent::Kind::lost_journal) == 0);
}

TEST_CASE("An unpaced match whose frame is never simulated is aborted") {
  Rig rig({.seats = 1, .pace = Pace::fast});
  const Player& player = rig.join(0);
  rig.run_to(20);
  rig.back_end.batch_time = for_ever;
  rig.run_to_end();
  CHECK(player.client.end().reason == "a frame was not simulated within 60 s");
  CHECK(rig.count(MatchEvent::Kind::fell_behind) == 1);
  rig.check_agreement({&player.client});
}

TEST_CASE("A match whose race is never built is aborted") {
  Rig rig({.seats = 1});
  rig.back_end.builds = false;
  const Player& player = rig.join(0);
  rig.run_to_end();
  CHECK(player.client.end().reason == "the race was not built within 60 s");
  CHECK(rig.records.empty());
}

TEST_CASE("The server's bots race as they do offline and a late input is recorded as late") {
  const MatchOrder order{
      .seats = 4, .bots = 4, .seed = 1, .players = {{.bot_strength = BotStrength::amateur}}};
  Rig prompt(order);
  prompt.back_end.batch_time = 2 * frame_period;
  prompt.run_to_end();
  Race offline = samples::must(build_race(prompt.match.lineup()));
  OfflineBots bots(1);
  bots.add(0, BotStrength::amateur);
  for (std::uint8_t seat = 1; seat < 4; ++seat) bots.add(seat);
  while (!offline.over()) offline.step(bots.inputs(offline));
  CHECK_FALSE(prompt.recorded_inputs().empty());
  CHECK(prompt.count(MatchEvent::Kind::late_bot_input) == 0);
  CHECK(prompt.match.end().hash == offline.hash());

  Rig slow(order);
  slow.back_end.batch_time = 20 * frame_period;
  slow.run_to_end();
  const AppliedInput first = slow.recorded_inputs().at(0);
  CHECK(first.asked_frame == prompt.recorded_inputs().at(0).frame);
  CHECK(first.frame > first.asked_frame);
  CHECK(slow.count(MatchEvent::Kind::late_bot_input) > 0);
  slow.check_agreement({});
}

TEST_CASE("At every moment the journal gives the race that a player has been told") {
  Rig rig({.seats = 3, .bots = 1});
  rig.back_end.write_time = 4 * frame_period;
  Player& player = rig.join(0);
  player.plays = true;
  rig.join(1, Mode::light);
  rig.run_to(190);
  player.client.ask(200, Action::press, Skill::brake);
  rig.run_to(203);
  CHECK(player.client.frame() <= 200);
  for (std::uint32_t frame = 203; frame < 260; frame += 7) {
    rig.run_to(frame);
    REQUIRE(hash_by_journal(rig, player.client.frame()) == player.client.race()->hash());
  }
  rig.run_to_end();
  CHECK(rig.count(MatchEvent::Kind::lost_journal) == 0);
  CHECK(hash_by_journal(rig, rig.match.end().frames) == rig.match.end().hash);
}

TEST_CASE("Frames go without a journal that has stalled") {
  const Pace pace = GENERATE(Pace::real, Pace::fast);
  Rig rig({.seats = 1, .pace = pace});
  Player& player = rig.join(0);
  rig.run_to(190);
  rig.back_end.write_time = for_ever;
  player.client.ask(200, Action::press, Skill::boost);
  rig.run_to(213);
  CHECK(player.client.frame() == 213);
  rig.run_to_end();
  CHECK(rig.count(MatchEvent::Kind::lost_journal) == 1);
  rig.check_agreement({&player.client});
}

TEST_CASE("A journal is read up to a record that is cut off, and refused if any is damaged") {
  const JournalEntry entry{
      12,
      42,
      {{{11, 9, {3, Action::release, Skill::weapon}, 7}, InputArrival{11, 5}}, {{11, 11, {1}}}},
      {{10, 2, SeatNote::Kind::too_fast, 14, Action::press, Skill::jump}},
      {{2, {5, 14, Action::press, Skill::jump}, {10, 3}, RefusalReason::too_fast}, {3, {7, 9}}},
      {{11, 2, true}},
      1'700'000'000'000};
  Bytes file;
  append_journal_record(file, entry);
  const std::size_t first_size = file.size();
  append_journal_record(file, entry);
  CHECK(std::get<JournalEntry>(samples::must(read_journal(file)).records.at(1)) == entry);
  for (std::size_t i = first_size; i < file.size(); ++i) {
    REQUIRE(samples::must(read_journal(ByteView(file).first(i))).sound_size == first_size);
    Bytes damaged = file;
    damaged[i] ^= 0x80;
    REQUIRE_FALSE(read_journal(damaged));
  }
}

}  // namespace
}  // namespace pitwall::rig

#include <random>

#include "server/match/restore.hpp"
#include "tests/server/match/rig.hpp"

namespace pitwall::rig {
namespace {

using Connection = Client::Connection;
using samples::must;

/// A match that passes from rig to rig, as from process to process.
struct Lives {
  explicit Lives(const MatchOrder& order) : rig(std::make_unique<Rig>(order)) {
    rig->back_end.receipt_key = key;
    for (int seat = 0; seat < static_cast<int>(order.seats - order.bots); ++seat) rig->join(seat);
    rig->run_to(1);
    const Race race = must(build_race(rig->match.lineup()));
    world = {race.snapshot().constants, race.snapshot().config, race.hash()};
    append_journal_record(inputs, JournalHost{});
  }

  /// The replay's writer had yet to write the last `lost_records`.
  void die(std::size_t lost_records = 0) {
    std::ranges::copy(std::exchange(rig->back_end.journal, {}), std::back_inserter(inputs));
    rig->records.resize(rig->records.size() -
                        std::min(lost_records, rig->records.size() - head_records()));
  }

  [[nodiscard]] std::size_t head_records() const {
    return 1 + content_of(rig->match.lineup().setup).size();
  }

  [[nodiscard]] Result<RestoredMatch> restore() const {
    MatchFiles files{.inputs = inputs};
    for (const Content& content : rig->match.lineup().content)
      append_journal_record(files.lobby, content);
    append_journal_record(files.lobby, journal_lobby_of(rig->match.lobby()));
    append_journal_record(files.lobby, world);
    const PartialReplay replay = must(read_partial_replay(encode_replay(rig->records)));
    TrackCache tracks;
    return restore_match(must(read_journalled_match(files)), &replay, tracks, {.receipt_key = key});
  }

  /// Nobody has come back yet.
  void start_again(bool after_crash = true) {
    RestoredMatch restored = must(restore());
    for (std::size_t seat = 0; seat < restored.plan.seats.size(); ++seat) {
      restored.plan.seats[seat].ticket = "ticket-" + std::to_string(seat);
    }
    auto next =
        std::make_unique<Rig>(restored.plan, MatchOptions{.resume_countdown = 30 * frame_period});
    next->now = rig->now + std::chrono::seconds(1);
    next->back_end.take_over(restored.race->simulation);
    next->match.resume(std::move(restored), after_crash, {}, next->now);
    next->records.insert(next->records.begin(), rig->records.begin(), rig->records.end());
    next->players = std::move(rig->players);
    for (Player& player : next->players) player.silent = true;
    rig = std::move(next);
  }

  void all_come_back() {
    for (Player& player : rig->players) rig->rejoin(player);
  }

  [[nodiscard]] Client& client(std::size_t seat) const { return rig->players[seat].client; }

  [[nodiscard]] Verification verify(const Client& client) const {
    return verify_replay(encode_replay(rig->records, key),
                         {{key.public_key()}, must(read_receipts(client.receipts()))});
  }

  SigningKey key{{7}};
  std::unique_ptr<Rig> rig;
  JournalWorld world;
  Bytes inputs;
};

TEST_CASE("Crashes at seeded frames lose no press and contradict no receipt or refusal") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  Lives lives({.seats = 3, .bots = 1, .rounds = 2});
  std::uint32_t presses = 0;
  std::uint32_t refusals = 0;
  int crashes = 0;
  while (lives.rig->match.phase() != Match::Phase::over) {
    Rig& rig = *lives.rig;
    rig.back_end.write_time = random() % 3 * frame_period;
    rig.back_end.batch_time = random() % 8 * frame_period;
    const std::uint32_t crash_at = rig.match.closed_frames() + random() % 150;
    while (rig.match.phase() <= Match::Phase::running && rig.match.closed_frames() < crash_at) {
      const std::uint32_t frame = rig.match.closed_frames();
      // Some wait for their frame, with a refused one behind them.
      if (frame < 400 && random() % 8 == 0 && lives.client(0).phase() == Client::Phase::racing) {
        const bool refused = random() % 4 == 0;
        lives.client(0).ask(frame + (refused ? 5000 : random() % 20), Action::press,
                            Skill::stabilize);
        ++(refused ? refusals : presses);
      }
      rig.tick();
    }
    if (rig.match.phase() > Match::Phase::running) {
      rig.run_to_end();
      break;
    }
    lives.die(random() % 3);
    lives.start_again();
    lives.all_come_back();
    ++crashes;
  }
  REQUIRE(crashes >= 4);
  const MatchEnd& end = lives.rig->match.end();
  CHECK(end.outcome == Outcome::finished);
  for (const std::size_t seat : {0, 1}) {
    CHECK(lives.client(seat).race()->hash() == end.hash);
    CHECK(lives.client(seat).stats().desyncs == 0);
    CHECK(end.seats[seat].away_frames == 0);
  }
  CHECK(std::ranges::count(lives.rig->recorded_inputs(), Input{0, Action::press, Skill::stabilize},
                           &AppliedInput::input) == presses);
  CHECK(lives.client(0).stats().inputs_refused == refusals);
  const Verification verification = lives.verify(lives.client(0));
  INFO(verification.reason);
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.receipts == presses);
}

TEST_CASE("A refusal is told only once the journal has it") {
  Lives lives({.seats = 1});
  Rig& rig = *lives.rig;
  rig.back_end.write_time = 5 * frame_period;
  lives.client(0).ask(5000, Action::press, Skill::jump);
  rig.run_to(4);
  CHECK(lives.client(0).stats().inputs_refused == 0);
  rig.run_to(9);
  CHECK(lives.client(0).stats().inputs_refused == 1);
}

TEST_CASE("A held match goes on from its very frame, after a countdown that its players see") {
  Lives lives({.seats = 2, .rounds = 2});
  lives.rig->run_to(317);
  REQUIRE(lives.rig->match.hold(lives.rig->now));
  lives.rig->tick();
  CHECK(lives.client(0).connection() == Connection::paused);
  lives.die();
  lives.start_again(false);
  Rig& rig = *lives.rig;
  CHECK(rig.match.closed_frames() == 317);
  rig.rejoin(rig.players[0]);
  rig.tick();
  CHECK(lives.client(0).connection() == Connection::paused);
  CHECK_FALSE(lives.client(0).resumes_in_s());
  while (!lives.client(0).resumes_in_s()) rig.tick();
  CHECK(*lives.client(0).resumes_in_s() == Approx(0.5).margin(0.002));
  CHECK(rig.match.closed_frames() == 317);
  rig.run_to(330);
  CHECK(lives.client(0).connection() == Connection::connected);

  rig.rejoin(rig.players[1]);
  rig.run_to_end();
  CHECK(rig.match.end().seats[0].away_frames == 0);
  CHECK(rig.match.end().seats[1].away_frames == 330 - 317);
  CHECK(verify_replay(encode_replay(rig.records), {.any_signer = true}).verdict == Verdict::holds);
}

TEST_CASE("A client says that it is reconnecting after a second of silence") {
  Lives lives({.seats = 1});
  lives.rig->run_to(50);
  Client& client = lives.client(0);
  const double now_s = to_seconds(lives.rig->now.time_since_epoch());
  client.update(now_s + 0.9);
  CHECK(client.connection() == Connection::connected);
  client.update(now_s + 1.1);
  CHECK(client.connection() == Connection::reconnecting);
}

TEST_CASE("A match is not resumed by a build that would race it otherwise") {
  Lives lives({.seats = 1, .rounds = 2});
  lives.rig->run_to(330);
  lives.die();
  const auto refusal = [&] { return lives.restore().error().message(); };
  SECTION("a constant") {
    lives.world.constants.at(0).value += 1;
    CHECK_THAT(refusal(), Catch::StartsWith("config: " + lives.world.constants[0].name + " is "));
  }
  SECTION("the world's config") {
    lives.world.config.back() ^= 1;
    CHECK_THAT(refusal(), Catch::StartsWith("config: "));
  }
  SECTION("the step") {
    std::get<ReplayFrames>(lives.rig->records.back()).hash ^= 1;
    CHECK(refusal() == "state: this server does not reach its replay's hash on frame 320");
  }
  SECTION("a journal that stops before its replay") {
    lives.inputs.resize(lives.inputs.size() / 2);
    CHECK_THAT(refusal(), Catch::StartsWith("incomplete: "));
  }
}

TEST_CASE(
    "A resumed match is aborted if its players show that they saw more than its journal has") {
  Lives lives({.seats = 2, .rounds = 2});
  lives.rig->run_to(250);
  lives.client(0).press(Skill::jump);
  lives.rig->run_to(270);
  lives.die();
  const std::vector<ReplayRecord> written = lives.rig->records;
  const bool has_proof = GENERATE(true, false);
  const bool both_are_ahead = GENERATE(true, false);
  if (!both_are_ahead) lives.rig->players[1].silent = true;
  if (has_proof) lives.rig->match.lose_journal("a write took too long", lives.rig->now);
  lives.client(0).press(Skill::boost);
  lives.rig->run_to(340);
  lives.rig->records = written;
  lives.start_again();
  lives.all_come_back();
  lives.rig->run_to_end();

  const MatchEnd& end = lives.rig->match.end();
  if (!has_proof && !both_are_ahead) {
    CHECK(end.outcome == Outcome::finished);
    CHECK(lives.client(0).phase() == Client::Phase::refused);
    return;
  }
  CHECK_THAT(end.reason, Catch::Contains("cannot be resumed") && Catch::Contains("journal"));
  CHECK(end.frames == 240);
  CHECK(lives.verify(lives.client(0)).verdict == Verdict::incomplete);
}

}  // namespace
}  // namespace pitwall::rig

#include "pitwall/client/replay_player.hpp"
#include "pitwall/client/verifier.hpp"
#include "tests/protocol/played_sprint.hpp"

namespace pitwall {
namespace {

using samples::must;
using samples::PlayedSprint;
using samples::sprint_key;

TEST_CASE("A replay that claims a match holds only if every signer is trusted") {
  const std::vector<ReplayRecord> records = PlayedSprint({}, 70).records;
  const SigningKey stranger({9});
  const Expectations ours{.trusted = {sprint_key().public_key()}};
  CHECK(verify_replay(encode_replay(records, sprint_key()), ours).verdict == Verdict::holds);
  CHECK(verify_replay(encode_replay(records, sprint_key())).verdict == Verdict::untrusted);

  Bytes file;
  SECTION("a stranger signed it") { file = encode_replay(records, stranger); }
  SECTION("nobody signed it") { file = encode_replay(records); }
  SECTION("a stranger ended what a trusted key began") {
    file = encode_replay(std::span(records).first(4), sprint_key());
    ReplayWriter writer(stranger, file, must(ReplayReader::open(file)).sound_part());
    const Bytes rest = writer.write(std::span(records).subspan(4));
    file.insert(file.end(), rest.begin(), rest.end());
  }
  SECTION("it names players and no match") {
    std::vector<ReplayRecord> nameless = records;
    std::get<ReplayHeader>(nameless[0]).setup.match_id.clear();
    file = encode_replay(nameless, stranger);
  }
  SECTION("it names nobody, but players had its seats") {
    std::vector<ReplayRecord> nameless = records;
    MatchSetup& setup = std::get<ReplayHeader>(nameless[0]).setup;
    setup.match_id.clear();
    for (SeatSetup& seat : setup.seats) seat.player_id.clear();
    file = encode_replay(nameless);
  }
  CHECK(verify_replay(file, ours).verdict == Verdict::untrusted);
  CHECK(verify_replay(file, ours).frames == 70);
  CHECK(verify_replay(file, {.any_signer = true}).verdict == Verdict::holds);
  file[file.size() - 100] ^= 1;
  CHECK(verify_replay(file, ours).verdict == Verdict::mismatch);
}

TEST_CASE("Even a trusted key cannot sign a grid slot or a time that the race does not give") {
  std::vector<ReplayRecord> records = PlayedSprint({}, 70).records;
  SeatResult& seat = std::get<MatchEnd>(records.back()).seats.at(1);
  SECTION("a grid slot") { seat.grid_slot ^= 1; }
  SECTION("a round's time") { seat.round_times_s = {1.5}; }
  SECTION("a time away") { seat.away_frames = 0; }
  CHECK(
      verify_replay(encode_replay(records, sprint_key()), {{sprint_key().public_key()}}).verdict ==
      Verdict::mismatch);
}

TEST_CASE("Time away adds up every absence, and a flood of notes hides none") {
  using Kind = SeatNote::Kind;
  const RaceSetup setup = samples::sprint_setup(3);
  const std::vector content{bake_track(setup.track), bake_car(setup.cars[0])};
  const ContentRef car = content[1].ref();
  ReplayRecorder recorder(
      {.match_id = "m1",
       .seed = setup.seed,
       .track = content[0].ref(),
       .seats = {{car}, {car}, {.car = car, .server_bot = true, .no_show = true}}},
      content);
  Race race = must(Race::create(setup));
  const auto note_at = [&](std::uint32_t frame, std::uint8_t seat, Kind kind) {
    while (race.frame() < frame) {
      race.step({});
      recorder.record_frame(race, std::span<const Input>());
    }
    recorder.record_note(seat, kind);
  };
  note_at(0, 1, Kind::joined);
  note_at(5, 0, Kind::joined);
  note_at(30, 0, Kind::dropped);
  note_at(50, 0, Kind::joined);
  for (int i = 0; i < 100; ++i) note_at(60, 1, Kind::joined);
  note_at(60, 1, Kind::dropped);
  note_at(100, 0, Kind::left);
  note_at(110, 0, Kind::desynced);

  const std::vector<SeatResult> seats = recorder.finish(race, "stopped").seats;
  CHECK(seats.at(0).away_frames == 5 + 20 + 10);
  CHECK(seats.at(1).away_frames == 50);
  CHECK(seats.at(2).away_frames == 110);
  const Bytes file = encode_replay(recorder.take_records());
  ReplayPlayer player = must(ReplayPlayer::create(must(load_replay(file))));
  CHECK(recount_seats(player) == seats);
}

}  // namespace
}  // namespace pitwall

#include "pitwall/client/verifier.hpp"

#include "pitwall/client/replay_player.hpp"
#include "protocol/replay_format.hpp"
#include "protocol/sha256.hpp"
#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::must;
using samples::record_sprint;

constexpr std::uint32_t boost_frame = 200;

SigningKey studio_key() { return SigningKey({1}); }
SigningKey other_key() { return SigningKey({2}); }

Verification verify_with_studio_key(ByteView file) {
  return verify_replay(file, {.keys = {studio_key().public_key()}});
}

/// As the holder of the key could forge them.
Verification verify_records(const std::vector<ReplayRecord>& records) {
  return verify_with_studio_key(encode_replay(records, studio_key()));
}

template <class Record>
Record& first_record(std::vector<ReplayRecord>& records, std::size_t from = 0) {
  while (!std::holds_alternative<Record>(records.at(from))) ++from;
  return std::get<Record>(records[from]);
}

ReplayFrames& frames_with_boost(std::vector<ReplayRecord>& records) {
  return first_record<ReplayFrames>(records, 4 + boost_frame / frames_per_record);
}

/// The bytes of each record, as the writer appends them.
std::vector<Bytes> signed_pieces(const std::vector<ReplayRecord>& records) {
  ReplayWriter writer(studio_key());
  std::vector<Bytes> pieces;
  pieces.reserve(records.size());
  for (const ReplayRecord& record : records) pieces.push_back(writer.write({&record, 1}));
  return pieces;
}

Bytes file_of_pieces(const std::vector<Bytes>& pieces) {
  Bytes file;
  for (const Bytes& piece : pieces) put_all(file, piece);
  return file;
}

/// Appends a block to a file, with a sound link. It is signed if `signature` is not empty.
void append_linked_block(Bytes& file, ByteView body, ByteView signature = {}) {
  const ReplayReader::SoundPart sound = must(ReplayReader::open(file)).sound_part();
  const auto size = static_cast<std::uint32_t>(body.size() + 8 + signature.size());
  put(file, size);
  put(file, ~size);
  put_all(file, body);
  const Digest link = sha256(sound.link, ByteView(file).subspan(sound.size - sound.tail));
  put_all(file, ByteView(link).first(8));
  put_all(file, signature);
}

TEST_CASE("A recorded race holds with its hash and results") {
  const std::vector<ReplayRecord> records = record_sprint(boost_frame);
  const auto& end = std::get<MatchEnd>(records.back());
  const Verification verification = verify_records(records);
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.frames == end.frames);
  CHECK(verification.hash == end.hash);
  CHECK(verification.standings == end.standings);
  CHECK(verification.standings.at(0).status == RacerStatus::finished);
  CHECK_FALSE(verification.abort_reason);
}

TEST_CASE("An aborted match holds and says why it ended") {
  const Verification verification = verify_records(record_sprint(boost_frame, 47));
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.frames == 47);
  CHECK(verification.abort_reason == "stopped");
}

TEST_CASE("A replay's signer is checked only against keys that are given") {
  const std::vector<ReplayRecord> records = record_sprint(1, 3);
  const Bytes file = encode_replay(records, other_key());
  const PublicKey signer = other_key().public_key();

  const Verification unchecked = verify_replay(file);
  CHECK(unchecked.verdict == Verdict::holds);
  CHECK(unchecked.signers == std::vector{signer});
  CHECK_FALSE(unchecked.signer_checked);

  const Verification rotated = verify_replay(file, {{studio_key().public_key(), signer}});
  CHECK(rotated.verdict == Verdict::holds);
  CHECK(rotated.signer_checked);

  CHECK(verify_with_studio_key(file).verdict == Verdict::mismatch);
  CHECK_THAT(verify_with_studio_key(file).reason, Contains(key_id(signer)));
  CHECK(verify_replay(encode_replay(records)).verdict == Verdict::holds);
  CHECK(verify_with_studio_key(encode_replay(records)).reason == "the replay is not signed");
}

TEST_CASE("A changed input is caught on its own frame even when it is signed again") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame);
  RecordedInput& boost = frames_with_boost(records).inputs.at(0);
  SECTION("another seat") { boost.input.seat = 1; }
  SECTION("another skill") { boost.input.skill = Skill::brake; }
  SECTION("said to be late") { --boost.asked_frame; }
  SECTION("said to have done nothing") { boost.effect = Effect::battery_empty; }
  const Verification verification = verify_records(records);
  CHECK(verification.verdict == Verdict::mismatch);
  CHECK(verification.frame == boost_frame);
}

TEST_CASE("An input's effect is checked against the simulation and not against its own check") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame, boost_frame + 1);
  ReplayFrames& frames = frames_with_boost(records);
  REQUIRE(frames.checks.at(0) == check_frame(frames.inputs, frames.hash));
  frames.inputs[0].effect = Effect::battery_empty;
  frames.checks[0] = check_frame(frames.inputs, frames.hash);
  CHECK(verify_records(records).reason == "the inputs do not have the recorded effects");
}

TEST_CASE("A replay that was forged and signed again is a mismatch") {
  static const std::vector<ReplayRecord> honest = record_sprint(boost_frame);
  std::vector<ReplayRecord> records = honest;
  auto& end = std::get<MatchEnd>(records.back());
  SECTION("another winner") { std::swap(end.standings[0].seat, end.standings[1].seat); }
  SECTION("a millisecond less") { *end.standings[1].time_s -= 0.001; }
  SECTION("a finish called an abort") { end.outcome = Outcome::aborted; }
  SECTION("another final hash") { ++end.hash; }
  SECTION("another seed") { ++std::get<ReplayHeader>(records[0]).setup.seed; }
  SECTION("another car") { records[2] = bake_car(must(load_car("heavy"))); }
  SECTION("other rules") { records[3] = bake_rules({.cars_touch = false}); }
  SECTION("another grid") {
    std::get<ReplayHeader>(records[0]).setup.grid = {end.seats[1].grid_slot,
                                                     end.seats[0].grid_slot};
  }
  SECTION("another keyframe") { first_record<Keyframe>(records).state.back() ^= 1; }
  SECTION("a record dropped") { records.erase(records.begin() + 6); }
  SECTION("records swapped") { std::swap(records[6], records[7]); }
  SECTION("no header") { records.erase(records.begin()); }
  SECTION("checks left out") { frames_with_boost(records).checks.clear(); }
  SECTION("a note on nobody") { first_record<ReplayFrames>(records).notes = {{.seat = 2}}; }
  SECTION("a long run of frames") { first_record<ReplayFrames>(records).count = 255; }
  SECTION("an endless race") { end.frames = UINT32_MAX; }
  SECTION("a second end") { records.push_back(records.back()); }
  CHECK(verify_records(records).verdict == Verdict::mismatch);
}

TEST_CASE("No changed byte and no cut leaves a replay that holds") {
  const std::optional<SigningKey> key = GENERATE(std::optional(studio_key()), std::nullopt);
  const Bytes file = encode_replay(record_sprint(1, 3), key);
  // The header and content are long, so they are sampled.
  for (std::size_t at = 0; at < file.size(); at += at < 140 || at + 300 > file.size() ? 1 : 97) {
    INFO("byte " << at);
    Bytes changed = file;
    changed[at] ^= 1U << (at % 8);
    REQUIRE(verify_replay(changed).verdict == (at < 16 ? Verdict::unusable : Verdict::mismatch));
    if (at % 5 != 0) continue;
    const Verdict cut = verify_replay(ByteView(file).first(at)).verdict;
    REQUIRE((cut == Verdict::incomplete || cut == Verdict::unusable));
  }
}

TEST_CASE("Signed records cannot be dropped or reordered or taken from another replay") {
  std::vector<ReplayRecord> records = record_sprint(1, 100);
  std::vector<Bytes> pieces = signed_pieces(records);
  REQUIRE(verify_with_studio_key(file_of_pieces(pieces)).verdict == Verdict::holds);
  // The same race between other players: each record after the header says the same.
  std::get<ReplayHeader>(records[0]).setup.seats[0].player_id = "another";
  const std::vector<Bytes> others = signed_pieces(records);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    CAPTURE(i);
    std::vector<Bytes> spliced = pieces;
    spliced[i] = others[i];
    CHECK(verify_with_studio_key(file_of_pieces(spliced)).verdict == Verdict::mismatch);
    std::vector<Bytes> dropped = pieces;
    dropped[i].clear();
    CHECK(verify_with_studio_key(file_of_pieces(dropped)).verdict != Verdict::holds);
    std::vector<Bytes> swapped = pieces;
    std::swap(swapped[i], swapped[(i + 1) % pieces.size()]);
    CHECK(verify_with_studio_key(file_of_pieces(swapped)).verdict != Verdict::holds);
  }
}

TEST_CASE("A tail that the key did not sign never passes for signed") {
  const std::vector<ReplayRecord> records = record_sprint(1, 70);
  Bytes file = encode_replay(std::span(records).first(5), studio_key());
  REQUIRE(verify_with_studio_key(file).verdict == Verdict::incomplete);
  REQUIRE(verify_with_studio_key(file).signer_checked);

  SECTION("with the last signature again") {
    Bytes body{0};
    put_all(body, replay_format::encode_record(records[5]));
    append_linked_block(file, body, Bytes(file.end() - 64, file.end()));
    CHECK(verify_replay(file).verdict == Verdict::mismatch);
    CHECK_THAT(verify_replay(file).reason, Contains("is not its signer's"));
    CHECK(must(load_replay(file)).frames == frames_per_record);
  }
  SECTION("with another key") {
    ReplayWriter writer(other_key(), file, must(ReplayReader::open(file)).sound_part());
    put_all(file, writer.write(std::span(records).subspan(5)));
    const Expectations both{{studio_key().public_key(), other_key().public_key()}};
    CHECK(verify_replay(file, both).verdict == Verdict::holds);
    CHECK(verify_replay(file, {{other_key().public_key()}}).verdict == Verdict::mismatch);
  }
  CHECK(verify_with_studio_key(file).verdict == Verdict::mismatch);
  CHECK_FALSE(verify_with_studio_key(file).signer_checked);
}

TEST_CASE("A replay that is cut off holds up to its last whole record") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame, 70);
  records.pop_back();
  Bytes file = encode_replay(records, studio_key());
  CHECK(verify_with_studio_key(file).frames == 70);
  SECTION("by a kill") { file.pop_back(); }
  SECTION("by a power cut that leaves zeros") {
    std::fill(file.end() - 80, file.end(), 0);
    file.resize(file.size() + 4096);
  }
  CHECK(verify_with_studio_key(file).verdict == Verdict::incomplete);
  CHECK(verify_with_studio_key(file).frames == frames_per_record);
}

TEST_CASE("A replay that claims a huge size is refused before anything is unpacked") {
  std::vector<ReplayRecord> records = record_sprint(1, 3);
  Bytes file = encode_replay(std::span(records).first(3));
  SECTION("of a block") {
    put(file, std::uint32_t{0xf0000000});
    put(file, ~std::uint32_t{0xf0000000});
    CHECK(verify_replay(file).verdict == Verdict::mismatch);
  }
  SECTION("of a record") {
    // Sound Zstandard, of blocks that each repeat a zero 128 Ki times.
    constexpr std::uint32_t blocks = 300;
    Bytes zstd{0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38};
    for (std::uint32_t i = 1; i <= blocks; ++i) put(zstd, 1U << 20 | 2U | (i == blocks ? 1U : 0U));
    Bytes zeros(blocks << 17, 1);
    REQUIRE(zstd_decompress(zstd, zeros));
    Bytes body{1};
    put(body, GENERATE_COPY(blocks << 17, UINT32_MAX));
    put_all(body, zstd);
    append_linked_block(file, body);
    CHECK(verify_replay(file).verdict == Verdict::unusable);
  }
  SECTION("of a frame's inputs") {
    first_record<ReplayFrames>(records).inputs.resize(100'000, {1, 1});
    CHECK_THAT(verify_records(records).reason, Contains("more inputs than"));
  }
  SECTION("of its content") {
    std::get<ReplayHeader>(records[0]).setup.track.size = UINT32_MAX;
    CHECK_THAT(verify_records(records).reason, Contains("the limit is"));
  }
}

TEST_CASE("A record that compresses too well to be let in is stored plain") {
  const std::vector<ReplayRecord> records{Keyframe{0, Bytes(1 << 20)}};
  const Bytes file = encode_replay(records);
  CHECK(std::get<Keyframe>(must(ReplayReader::open(file)).next().record.value()).state.size() ==
        1 << 20);
}

TEST_CASE("A replay of other physics is unusable by name and never a mismatch") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame, 3);
  auto& header = std::get<ReplayHeader>(records[0]);
  header.constants[0].value += 1;
  CHECK(verify_records(records).verdict == Verdict::unusable);
  CHECK_THAT(verify_records(records).reason, Contains(header.constants[0].name));
  header.setup.physics_version = 99;
  CHECK(verify_records(records).verdict == Verdict::unusable);
  CHECK(verify_records(records).reason == "this build lacks physics_version 99");
}

TEST_CASE("A verification that is cancelled gives no verdict on the replay") {
  const Bytes file = encode_replay(record_sprint(boost_frame, 70));
  CHECK(verify_replay(file, {}, [] { return true; }).verdict == Verdict::unusable);
}

TEST_CASE("A player shows the same frame however it seeks there") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame, 300);
  SECTION("by a keyframe") {}
  SECTION("past a keyframe that is no state") { first_record<Keyframe>(records).state.resize(9); }
  ReplayPlayer player = must(ReplayPlayer::create(must(load_replay(encode_replay(records)))));
  Race race = must(Race::create(samples::sprint_setup()));
  std::vector hashes{race.hash()};
  while (race.frame() < 300) {
    race.step(std::vector<Input>(race.frame() == boost_frame ? 1 : 0));
    hashes.push_back(race.hash());
  }
  for (const std::uint32_t frame : {270U, 241U, 240U, 0U, 999U, 1U, 210U, 211U, boost_frame + 1}) {
    player.seek(frame);
    CHECK(player.race().hash() == hashes[std::min(frame, 300U)]);
  }
  CHECK(std::ranges::equal(player.race().effects(), std::array{Effect::acted}));
}

}  // namespace
}  // namespace pitwall

#include "pitwall/client/verifier.hpp"

#include "tests/protocol/samples.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::record_sprint;

constexpr std::uint32_t boost_frame = 200;

Verification verify_records(const std::vector<ReplayRecord>& records) {
  return verify_replay(encode_replay(records));
}

ReplayFrames& frames_with_boost(std::vector<ReplayRecord>& records) {
  const auto found = std::ranges::find_if(records, [](const ReplayRecord& record) {
    const auto* frames = std::get_if<ReplayFrames>(&record);
    return frames != nullptr && !frames->inputs.empty();
  });
  return std::get<ReplayFrames>(*found);
}

TEST_CASE("A recorded race holds, with its hash and results") {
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

TEST_CASE("An aborted match holds, and says why it ended") {
  const Verification verification = verify_records(record_sprint(boost_frame, 47));
  CHECK(verification.verdict == Verdict::holds);
  CHECK(verification.frames == 47);
  CHECK(verification.abort_reason == "stopped");
}

TEST_CASE("A changed input is caught on its own frame, however well the file is patched up") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame);
  const Bytes original = encode_replay(records);
  ReplayFrames& frames = frames_with_boost(records);
  frames.inputs[0].input.seat = 1;
  Bytes file = encode_replay(records);
  std::string expected = "the inputs are not those that were recorded";

  SECTION("in that byte alone") {
    const auto at = std::ranges::mismatch(original, file).in1 - original.begin();
    file = original;
    file.begin()[at] = 1;
  }
  SECTION("with the chain made again") {}
  SECTION("with the chain and the check of the inputs made again") {
    frames.checks[0].inputs_check = check_inputs(frames.inputs);
    file = encode_replay(records);
    expected = "the inputs do not give the recorded hash";
  }
  const Verification verification = verify_replay(file);
  CHECK(verification.verdict == Verdict::mismatch);
  CHECK(verification.frame == boost_frame);
  CHECK_THAT(verification.reason, Contains(expected));
}

TEST_CASE("A replay that was forged and chained again is a mismatch") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame);
  auto& end = std::get<MatchEnd>(records.back());
  SECTION("another winner") { std::swap(end.standings[0].seat, end.standings[1].seat); }
  SECTION("a finish called an abort") { end.outcome = Outcome::aborted; }
  SECTION("another final hash") { ++end.hash; }
  SECTION("another seed") { ++std::get<ReplayHeader>(records[0]).setup.seed; }
  SECTION("another car") { records[2] = bake_car(samples::must(load_car("heavy"))); }
  SECTION("a record dropped") { records.erase(records.begin() + 5); }
  SECTION("records swapped") { std::swap(records[5], records[6]); }
  SECTION("no header") { records.erase(records.begin()); }
  SECTION("hashes left out") { std::get<ReplayFrames>(records[5]).checks.clear(); }
  SECTION("a huge run of frames") { std::get<ReplayFrames>(records[5]).count = UINT32_MAX; }
  SECTION("a second end") { records.push_back(records.back()); }
  CHECK(verify_records(records).verdict == Verdict::mismatch);
}

TEST_CASE("No changed byte and no cut leaves a replay that holds") {
  const Bytes file = encode_replay(record_sprint(1, 3));
  // The header and content are long, so they are sampled.
  for (std::size_t at = 0; at < file.size(); at += at < 40 || at + 400 > file.size() ? 1 : 97) {
    INFO("byte " << at);
    Bytes changed = file;
    changed[at] ^= 0x10;
    REQUIRE(verify_replay(changed).verdict == (at < 16 ? Verdict::unusable : Verdict::mismatch));
    const Verdict cut = verify_replay(ByteView(file).first(at)).verdict;
    REQUIRE((cut == Verdict::incomplete || cut == Verdict::unusable));
  }
}

TEST_CASE("A replay that is cut off holds up to its last whole record") {
  std::vector<ReplayRecord> records = record_sprint(boost_frame, 70);
  records.pop_back();
  Bytes file = encode_replay(records);
  CHECK(verify_replay(file).verdict == Verdict::incomplete);
  CHECK(verify_replay(file).frames == 70);
  file.pop_back();
  CHECK(verify_replay(file).verdict == Verdict::incomplete);
  CHECK(verify_replay(file).frames == 60);
}

TEST_CASE("A replay of other physics is unusable by name, and never a mismatch") {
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
  CHECK(verify_replay(file, [] { return true; }).verdict == Verdict::unusable);
}

}  // namespace
}  // namespace pitwall

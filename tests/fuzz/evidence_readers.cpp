// Each reader forges as the holder of the key could, so that an input gets past links, compression
// and signatures to the code behind them.
#include "pitwall/client/replay_player.hpp"
#include "pitwall/client/verifier.hpp"
#include "protocol/receipt_format.hpp"
#include "protocol/replay_format.hpp"
#include "protocol/replay_recorder.hpp"
#include "protocol/sha256.hpp"
#include "tests/fuzz/exercise.hpp"
#include "tests/fuzz/readers.hpp"

namespace pitwall::fuzz {
namespace {

struct Evidence {
  SigningKey key{{1}};
  std::vector<ReplayRecord> records;
  Bytes file;
  Bytes receipts;
};

/// A record of each kind.
Evidence record_evidence() {
  const RaceSetup setup{.track = small_race().track, .cars = {small_race().cars[0]}};
  Evidence evidence;
  Race race = sound(Race::create(setup));
  ReplayRecorder recorder(setup);
  recorder.record_round_trip(0, 40);
  while (race.frame() < frames_per_record) {
    const std::size_t count = race.frame() % 14 == 1 ? 1 : 0;
    const std::vector<AppliedInput> inputs(count, {race.frame(), race.frame()});
    race.step(std::vector<Input>(count));
    recorder.record_frame(race, inputs,
                          std::vector<std::optional<InputArrival>>(count, InputArrival{}));
    for (const Receipt& receipt : recorder.receipts()) {
      put_all(evidence.receipts, sign_receipt(receipt, evidence.key));
    }
  }
  evidence.records = recorder.take_records();
  evidence.records.emplace_back(Keyframe{race.frame(), race.snapshot().state});
  evidence.records.emplace_back(ReplayPause{race.frame()});
  race.step({});
  recorder.record_frame(race, std::span<const Input>());
  recorder.finish(race, "stopped");
  for (ReplayRecord& record : recorder.take_records())
    evidence.records.push_back(std::move(record));
  evidence.records.insert(evidence.records.end() - 1, ReplayRecovery{});
  evidence.file = encode_replay(evidence.records, evidence.key);
  return evidence;
}

const Evidence& sound_evidence() {
  static const Evidence evidence = record_evidence();
  return evidence;
}

bool verify_and_play(ByteView file) {
  const Verification verification = verify_replay(file, {.any_signer = true});
  const bool holds = verification.verdict == Verdict::holds;
  Result<Replay> replay = load_replay(file);
  Result<ReplayPlayer> player = replay ? ReplayPlayer::create(*std::move(replay)) : replay.error();
  if (player) {
    player->seek(UINT32_MAX);
    promise(!holds || player->race().hash() == verification.hash, "it plays as it verifies");
    player->seek(1);
  }
  promise(!holds || player, "what holds can be played");
  return holds;
}

/// Plain records, each after its size.
bool read_replay_records(ByteView bytes) {
  std::vector<ReplayRecord> records;
  for (ByteCursor in{bytes}; in.rest.size() > sizeof(std::uint32_t);) {
    const std::size_t size = in.take<std::uint32_t>();
    auto record = replay_format::decode_record(in.take_bytes(std::min(size, in.rest.size())));
    if (record) records.push_back(*std::move(record));
  }
  return verify_and_play(encode_replay(records, sound_evidence().key));
}

std::vector<Bytes> replay_record_seeds() {
  Bytes seed;
  for (const ReplayRecord& record : sound_evidence().records) {
    const Bytes plain = replay_format::encode_record(record);
    put(seed, static_cast<std::uint32_t>(plain.size()));
    put_all(seed, plain);
  }
  return {seed};
}

Bytes linked_and_signed_again(ByteView bytes) {
  using namespace replay_format;
  constexpr std::size_t seal = stored_link_size + sizeof(Signature);
  Bytes file(bytes.begin(), bytes.end());
  Digest link{};
  for (std::size_t from = 0, at = preamble_size; at + guarded_size <= file.size();) {
    const std::size_t size = ByteCursor{bytes.subspan(at)}.take<std::uint32_t>();
    if (size < seal || size > file.size() - at - guarded_size) break;
    at += guarded_size + size;
    link = sha256(link, ByteView(file).first(at - seal).subspan(from));
    from = at - sizeof(Signature);
    std::copy_n(link.begin(), stored_link_size, &file[at - seal]);
    std::ranges::copy(sound_evidence().key.sign(signed_message(link)), &file[from]);
  }
  return file;
}

bool read_replay_file(ByteView bytes) {
  const Evidence& evidence = sound_evidence();
  const Verdict verdict = verify_replay(bytes, {{evidence.key.public_key()}}).verdict;
  promise(verdict != Verdict::holds || std::ranges::equal(bytes, evidence.file),
          "only what the key signed holds");
  return verify_and_play(linked_and_signed_again(bytes));
}

bool read_receipt_file(ByteView bytes) {
  const Evidence& evidence = sound_evidence();
  std::ignore = read_receipts(bytes);
  const std::size_t size = sign_receipt({}, evidence.key).size();
  Bytes file(bytes.begin(), bytes.end());
  for (std::size_t end = size; end <= file.size(); end += size) {
    const ByteView message = bytes.subspan(end - size, size - sizeof(Signature));
    std::ranges::copy(evidence.key.sign(message), &file[end - sizeof(Signature)]);
  }
  const Result<std::vector<SignedReceipt>> receipts = read_receipts(file);
  return receipts && verify_replay(evidence.file, {{}, *receipts}).verdict == Verdict::holds;
}

}  // namespace

std::span<const Reader> evidence_readers() {
  static constexpr auto readers = std::to_array<Reader>({
      {"replay", read_replay_records, replay_record_seeds},
      {"replay-file", read_replay_file, [] { return std::vector<Bytes>{sound_evidence().file}; }},
      {"receipts", read_receipt_file, [] { return std::vector<Bytes>{sound_evidence().receipts}; }},
  });
  return readers;
}

}  // namespace pitwall::fuzz

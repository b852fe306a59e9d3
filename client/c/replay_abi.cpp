#include "client/c/convert.hpp"
#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "pitwall/c/replay.h"
#include "pitwall/client/replay_player.hpp"
#include "pitwall/client/verifier.hpp"

using namespace pitwall;
using namespace pitwall::abi;

static_assert(PITWALL_KEY_BYTES == PublicKey{}.size());
static_assert(PITWALL_PAUSE_MOVE == static_cast<int>(ReplayPause::Cause::move));
static_assert(PITWALL_VERDICT_UNTRUSTED ==
              PITWALL_VERDICT_HOLDS + static_cast<int>(Verdict::untrusted));

struct PitwallReplay {
  PitwallReplay(ByteView bytes, Expectations expected)
      : file(bytes.begin(), bytes.end()), verifier(file, std::move(expected)) {
    Result<Replay> replay = load_replay(file);
    if (!replay) return;
    for (const PublicKey& key : replay->signers) signer_ids.push_back(key_id(key));
    const MatchSetup& setup = replay->header.setup;
    seed = setup.seed;
    track_sha256 = to_hex(setup.track.id);
    for (const SeatSetup& seat : setup.seats) car_sha256s.push_back(to_hex(seat.car.id));
    Result<ReplayPlayer> created = ReplayPlayer::create(*std::move(replay));
    if (!created) return;
    player.emplace(*std::move(created));
    scene.emplace(player->replay().header.setup, player->replay().setup, player->race());
    race = {&*scene, &player->race()};
    verifier.observe([this](const Race& checked) {
      for (const Collision& each : watch.observe(checked)) collisions.push_back(to_c(each));
    });
  }

  [[nodiscard]] std::int32_t verdict() const {
    if (!verification) return PITWALL_VERDICT_PENDING;
    return PITWALL_VERDICT_HOLDS + static_cast<std::int32_t>(verification->verdict);
  }

  /// The player starts from keyframes, so it may go no further than those that were checked.
  [[nodiscard]] std::uint32_t verified_frames() const {
    if (!player || verifier.race() == nullptr) return 0;
    const std::uint32_t failed =
        verification ? verification->frame.value_or(UINT32_MAX) : UINT32_MAX;
    return std::min({verifier.race()->frame(), failed, player->replay().frames});
  }

  Bytes file;
  Verifier verifier;
  std::optional<Verification> verification;
  std::vector<std::string> signer_ids;
  std::uint64_t seed = 0;
  std::string track_sha256;
  std::vector<std::string> car_sha256s;
  std::optional<ReplayPlayer> player;
  std::optional<pitwall::abi::Scene> scene;
  PitwallRace race;
  CollisionWatch watch;
  std::vector<PitwallCollision> collisions;
};

PitwallReplay* pitwall_replay_open(const uint8_t* file, uint32_t size, const uint8_t* keys,
                                   uint32_t key_count) {
  return pitwall_replay_open_trusting(file, size, keys, key_count, PITWALL_STRANGERS_MISMATCH);
}

PitwallReplay* pitwall_replay_open_trusting(const uint8_t* file, uint32_t size, const uint8_t* keys,
                                            uint32_t key_count, int32_t strangers) {
  Expectations expected{.any_signer = strangers == PITWALL_STRANGERS_ACCEPTED};
  const bool is_lenient = expected.any_signer || strangers == PITWALL_STRANGERS_UNTRUSTED;
  std::vector<PublicKey>& given = is_lenient ? expected.trusted : expected.keys;
  for (std::size_t key = 0; keys != nullptr && key < key_count; ++key) {
    std::copy_n(keys + key * PITWALL_KEY_BYTES, PITWALL_KEY_BYTES, given.emplace_back().begin());
  }
  return new PitwallReplay(view_of(file, size), std::move(expected));
}

void pitwall_replay_free(PitwallReplay* replay) { delete replay; }

int32_t pitwall_replay_verify(PitwallReplay* replay) {
  if (replay == nullptr) return PITWALL_VERDICT_UNUSABLE;
  if (replay->verification) return replay->verdict();
  replay->verification = replay->verifier.advance();
  const Race* checked = replay->verifier.race();
  // Keyframes are too far apart for a quick seek.
  if (!replay->verification && checked != nullptr && replay->player) {
    replay->player->remember(*checked);
  }
  return replay->verdict();
}

uint32_t pitwall_replay_seek(PitwallReplay* replay, uint32_t frame) {
  if (replay == nullptr || !replay->player) return 0;
  replay->player->seek(std::min(frame, replay->verified_frames()));
  return replay->player->race().frame();
}

const PitwallRace* pitwall_replay_race(const PitwallReplay* replay) {
  return replay != nullptr && replay->player ? &replay->race : nullptr;
}

void pitwall_replay_status(const PitwallReplay* replay, PitwallReplayStatus* out, uint32_t size) {
  if (replay == nullptr) return write_struct(PitwallReplayStatus{}, out, size);
  PitwallReplayStatus status{.verdict = replay->verdict(),
                             .frames = replay->player ? replay->player->replay().frames : 0,
                             .verified_frames = replay->verified_frames(),
                             .failed_frame = PITWALL_NONE,
                             .signers = static_cast<uint32_t>(replay->signer_ids.size()),
                             .seed = replay->seed};
  if (const std::optional<Verification>& verification = replay->verification) {
    status.hash = verification->hash.value_or(0);
    status.signer_checked = verification->signer_checked;
    if (verification->frame) status.failed_frame = static_cast<int32_t>(*verification->frame);
  }
  write_struct(status, out, size);
}

const char* pitwall_replay_text(const PitwallReplay* replay, int32_t text, uint32_t index) {
  if (replay == nullptr) return "";
  const std::optional<Verification>& verification = replay->verification;
  switch (text) {
    case PITWALL_TEXT_REASON:
      return verification ? verification->reason.c_str() : "";
    case PITWALL_TEXT_ABORT_REASON:
      return verification && verification->abort_reason ? verification->abort_reason->c_str() : "";
    case PITWALL_TEXT_SIGNER_ID:
      return index < replay->signer_ids.size() ? replay->signer_ids[index].c_str() : "";
    case PITWALL_TEXT_TRACK_SHA256:
      return replay->track_sha256.c_str();
    case PITWALL_TEXT_CAR_SHA256:
      return index < replay->car_sha256s.size() ? replay->car_sha256s[index].c_str() : "";
    default:
      return "";
  }
}

uint32_t pitwall_replay_events(const PitwallReplay* replay, PitwallEvent* out, uint32_t size,
                               uint32_t capacity) {
  if (replay == nullptr || !replay->player) return 0;
  return list_each(
      replay->player->replay().events, out, size, capacity,
      [](const RecordedEvent& each) { return to_c(each.frame, each.event, PITWALL_CONFIRMED); });
}

uint32_t pitwall_replay_collisions(const PitwallReplay* replay, PitwallCollision* out,
                                   uint32_t size, uint32_t capacity) {
  if (replay == nullptr) return 0;
  Listing collisions(out, size, capacity);
  for (const PitwallCollision& collision : replay->collisions) {
    if (collision.frame < replay->verified_frames()) collisions.add(collision);
  }
  return collisions.count();
}

uint32_t pitwall_replay_pauses(const PitwallReplay* replay, PitwallPause* out, uint32_t size,
                               uint32_t capacity) {
  if (replay == nullptr || !replay->player) return 0;
  return list_each(
      replay->player->replay().pauses, out, size, capacity, [](const ReplayPause& each) {
        return PitwallPause{each.frame, static_cast<std::int32_t>(each.cause), each.duration_ms};
      });
}

uint32_t pitwall_replay_inputs(const PitwallReplay* replay, PitwallInput* out, uint32_t size,
                               uint32_t capacity) {
  if (replay == nullptr || !replay->player) return 0;
  return list_each(replay->player->replay().inputs, out, size, capacity,
                   [](const RecordedInput& each) { return to_c(each, each.effect); });
}

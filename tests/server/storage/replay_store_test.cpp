#include "server/storage/replay_store.hpp"

#include <atomic>
#include <future>
#include <thread>

#include "pitwall/client/verifier.hpp"
#include "server/base/files.hpp"
#include "server/base/log.hpp"
#include "server/hosting/match_status.hpp"
#include "server/storage/replay_folder.hpp"
#include "server/storage/state_folder.hpp"
#include "server/telemetry/metrics.hpp"
#include "tests/protocol/played_sprint.hpp"

namespace pitwall {
namespace {

using Catch::Contains;
using samples::must;
using Records = std::vector<ReplayRecord>;

void await_store(const std::function<bool()>& condition) {
  for (int waited_ms = 0; !condition(); waited_ms += 2) {
    if (waited_ms > 60'000) FAIL("waited in vain");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

std::vector<StoredMatch> seal_all_left(ReplayStore& store) {
  std::vector<StoredMatch> matches;
  for (const std::string& id : store.claims().folder().claimed_ids()) {
    if (!store.claims().adopt(id)) continue;
    if (auto match = store.seal_left(id, crash_reason)) matches.push_back(*std::move(match));
  }
  return matches;
}

class FaultyDisk : public Disk {
 public:
  std::error_code write(const Descriptor& file, ByteView& bytes) override {
    stalled.wait(true);
    const int error = write_error;
    if (error == 0) return Disk::write(file, bytes);
    // A disk that fills up takes the start of a write.
    ByteView start = bytes.first(std::min<std::size_t>(bytes.size() / 2, 5));
    bytes = bytes.subspan(start.size());
    std::ignore = Disk::write(file, start);
    return {error, std::generic_category()};
  }
  std::error_code sync(const Descriptor&) override {
    sync_stalled.wait(true);
    return {sync_error, std::generic_category()};
  }
  void mend() {
    write_error = sync_error = 0;
    stalled = sync_stalled = false;
    stalled.notify_all();
    sync_stalled.notify_all();
  }

  std::atomic<int> write_error = 0;
  std::atomic<int> sync_error = 0;
  std::atomic<bool> stalled = false;
  std::atomic<bool> sync_stalled = false;
};

struct StoreRig : testing::Scratch {
  ~StoreRig() { disk->mend(); }

  void start() {
    store.reset();
    store = must(ReplayStore::open(options, Log("off"), metrics));
  }

  /// Writes the whole of a short match.
  std::future<bool> play(const std::string& id) const {
    const std::shared_ptr<LiveReplay> replay = store->begin(id);
    replay->append(records);
    return seal(*replay);
  }

  static std::future<bool> seal(LiveReplay& replay) {
    const auto answer = std::make_shared<std::promise<bool>>();
    replay.seal([answer](bool durable) { answer->set_value(durable); });
    return answer->get_future();
  }

  /// What a server leaves that is killed in the middle of a write.
  void leave_crashed(const SigningKey& key) const {
    Bytes file = encode_replay(std::span(records).first(records.size() - 1), key);
    file.resize(file.size() - 20);
    REQUIRE_FALSE(write_file(folder() / "m1.pwr", file));
    write(".open/m1", "");
  }

  [[nodiscard]] Verification verify(const std::string& id, std::vector<PublicKey> keys = {}) const {
    const Result<Bytes> file = read_file(store->path_of(id));
    keys.push_back(store->key().public_key());
    return file ? verify_replay(*file, {keys}) : Verification{};
  }

  /// It has a keyframe at 240, and its last whole record ends at 280.
  Records records = samples::PlayedSprint(samples::sprint_presses(), 290).records;
  std::shared_ptr<FaultyDisk> disk = std::make_shared<FaultyDisk>();
  StoreOptions options{.folder = folder(), .timeout_s = 600, .disk = disk};
  Metrics metrics;
  std::unique_ptr<ReplayStore> store;
};

TEST_CASE_METHOD(StoreRig, "A replay verifies as it grows and answers only once it is synced") {
  start();
  const std::shared_ptr<LiveReplay> replay = store->begin("m1");
  replay->append({records.begin(), records.begin() + 4});
  await_store([&] { return verify("m1").frames == frames_per_record; });
  CHECK(verify("m1").verdict == Verdict::incomplete);
  CHECK(verify("m1").signer_checked);

  disk->sync_stalled = true;
  replay->append({records.begin() + 4, records.end()});
  std::future<bool> durable = seal(*replay);
  await_store([&] { return verify("m1").verdict == Verdict::holds; });
  CHECK(durable.wait_for(std::chrono::milliseconds(50)) == std::future_status::timeout);
  disk->mend();
  CHECK(durable.get());
  CHECK(store->find("m1").value().end == std::get<MatchEnd>(records.back()));
  CHECK_FALSE(store->find("../" + folder().filename().string() + "/m1"));
}

TEST_CASE_METHOD(StoreRig, "A replay outlasts a disk that is full or read-only or stalled") {
  options.timeout_s = 0.05;
  start();
  int error = 0;
  Metrics::Level level{};
  std::string words;
  std::tie(error, level, words) = GENERATE(table<int, Metrics::Level, std::string>(
      {{ENOSPC, Metrics::Level::disk_full, "is full"},
       {EROFS, Metrics::Level::disk_read_only, "is read-only"},
       {EIO, Metrics::Level::disk_failing, "fails"},
       {0, Metrics::Level::disk_stalled, "has stalled"}}));
  disk->write_error = error;
  disk->stalled = error == 0;
  // With no match to show it, a probe must.
  await_store([&] {
    return store->health().problem.find(words) != std::string::npos && metrics.level(level) == 1;
  });
  CHECK_FALSE(play("m1").get());
  CHECK(metrics.total(Metrics::Count::replay_failure) == 1);
  CHECK(store->is_writing("m1"));

  disk->mend();
  await_store([&] { return !store->is_writing("m1"); });
  CHECK(verify("m1").verdict == Verdict::holds);
  await_store([&] { return store->health().problem.empty() && metrics.level(level) == 0; });
}

TEST_CASE_METHOD(StoreRig, "A replay that cannot be synced or that was deleted is not durable") {
  start();
  const std::shared_ptr<LiveReplay> replay = store->begin("m1");
  replay->append(records);
  await_store([&] { return exists(store->path_of("m1")); });
  SECTION("the sync fails") { disk->sync_error = EIO; }
  SECTION("somebody deleted it") { remove(store->path_of("m1")); }
  CHECK_FALSE(seal(*replay).get());
}

TEST_CASE_METHOD(StoreRig, "A stalled journal takes bounded memory and does not hold up the exit") {
  options.timeout_s = 0.05;
  options.buffer_bytes = 1 << 20;
  start();
  const std::shared_ptr<LiveReplay> replay = store->begin("m1");
  replay->append({records.begin(), records.begin() + 4});
  await_store([&] { return verify("m1").frames > 0; });
  disk->stalled = true;
  const auto queued = [&] { return metrics.level(Metrics::Level::journal_queue_bytes); };
  replay->append(Records(8, Keyframe{0, Bytes(100'000)}));
  await_store([&] { return queued() >= 700'000; });
  for (int i = 0; i < 100; ++i) replay->append({Keyframe{0, Bytes(100'000)}});
  await_store([&] { return queued() == 0; });
  CHECK_FALSE(seal(*replay).get());
  CHECK(verify("m1").verdict == Verdict::incomplete);
  store.reset();
}

TEST_CASE_METHOD(StoreRig, "A replay never writes over another file") {
  write("m1.pwr", "evidence");
  options.timeout_s = 0.05;
  start();
  CHECK_FALSE(play("m1").get());
  // The disk is sound, so the server must not stay unready for this one file.
  await_store([&] { return !store->is_writing("m1") && store->health().problem.empty(); });
  CHECK(must(read_text_file(folder() / "m1.pwr")) == "evidence");
}

TEST_CASE_METHOD(StoreRig,
                 "A replay that a crash left is sealed and reported until it is released") {
  start();
  std::vector<PublicKey> retired;
  SECTION("under the same key") { leave_crashed(store->key()); }
  SECTION("after the key was rotated") {
    leave_crashed(samples::sprint_key());
    retired = {samples::sprint_key().public_key()};
    REQUIRE_FALSE(must(StateFolder::of_user()).trust(retired[0]));
  }
  for (int restart = 0; restart < 2; ++restart) {
    start();
    const std::vector<StoredMatch> matches = seal_all_left(*store);
    REQUIRE(matches.size() == 1);
    CHECK(matches[0].durable);
    CHECK(matches[0].end.outcome == Outcome::aborted);
    CHECK(matches[0].setup.seats.at(0).player_id == "ada");
    const Verification verification = verify("m1", retired);
    CHECK(verification.verdict == Verdict::holds);
    CHECK(verification.recovered);
    CHECK(verification.frames == 280);
    CHECK(verification.hash == matches[0].end.hash);
    // The seal does not vouch for what another key signed.
    CHECK((verify("m1").verdict == Verdict::holds) == retired.empty());
  }
  CHECK(metrics.total(Metrics::Count::replay_recovered) == 1);
  store->release("m1");
  start();
  CHECK(seal_all_left(*store).empty());
}

TEST_CASE_METHOD(StoreRig,
                 "A replay that a full disk keeps from its seal gets it at the next start") {
  start();
  leave_crashed(store->key());
  disk->write_error = ENOSPC;
  start();
  CHECK_FALSE(seal_all_left(*store).at(0).durable);
  store->release("m1");
  disk->mend();
  start();
  CHECK(seal_all_left(*store).at(0).durable);
  CHECK(verify("m1").verdict == Verdict::holds);
}

TEST_CASE_METHOD(StoreRig,
                 "A replay that is released while the disk fails is let go when it mends") {
  options.timeout_s = 0.05;
  start();
  play("m1").wait();
  await_store([&] { return !store->is_writing("m1"); });
  rename(folder() / ".open", folder() / "away");
  // The store's probe may make the folder again before the file is there.
  await_store([&] {
    std::error_code ignored;
    remove(folder() / ".open", ignored);
    create_symlink(folder() / "m1.pwr", folder() / ".open", ignored);
    return is_symlink(folder() / ".open");
  });
  store->release("m1");
  await_store([&] { return !store->health().problem.empty(); });
  create_directory_symlink(folder() / "away", folder() / "mended");
  rename(folder() / "mended", folder() / ".open");
  await_store([&] { return !exists(folder() / "away/m1"); });
  start();
  CHECK(seal_all_left(*store).empty());
}

TEST_CASE("A recovered match whose replay could not be simulated has no hash") {
  const StoredMatch stored{.end = {Outcome::aborted, "the server stopped"}, .has_replay = true};
  CHECK_THAT(status_json(status_of(stored)).text(),
             Contains(R"("durable":false)") && !Contains("hash"));
}

TEST_CASE_METHOD(StoreRig, "Recovery signs no replay that was tampered with") {
  start();
  leave_crashed(store->key());
  Bytes file = must(read_file(store->path_of("m1")));
  SECTION("a changed byte") { file[file.size() / 2] ^= 1; }
  SECTION("a changed last signature") {
    file.resize(must(ReplayReader::open(file)).sound_part().size);
    file.end()[-40] ^= 1;
  }
  SECTION("no signature") { file = encode_replay(std::span(records).first(5)); }
  REQUIRE_FALSE(write_file(store->path_of("m1"), file));
  const std::vector<StoredMatch> matches = seal_all_left(*store);
  REQUIRE(matches.size() == 1);
  CHECK_FALSE(matches[0].durable);
  CHECK(must(read_file(store->path_of("m1"))) == file);
}

TEST_CASE_METHOD(StoreRig,
                 "Recovery reports a lobby but leaves the replay of a live server alone") {
  start();
  const std::shared_ptr<LiveReplay> replay = store->begin("m1");
  replay->append({records.begin(), records.begin() + 4});
  await_store([&] { return exists(store->path_of("m1")); });
  write(".open/lobby", "");
  const auto neighbour = must(ReplayStore::open(options, Log("off"), metrics));
  const std::vector<StoredMatch> matches = seal_all_left(*neighbour);
  REQUIRE(matches.size() == 1);
  CHECK(matches[0].setup.match_id == "lobby");
  CHECK_FALSE(matches[0].has_replay);
  CHECK(verify("m1").verdict == Verdict::incomplete);
}

TEST_CASE_METHOD(StoreRig,
                 "Retention takes the oldest journals and spares the live and undelivered") {
  int hours_old = 7 * 24;
  for (const std::string name : {"notes.txt", "outbox/kept.pwr", "live.pwr", "unsent.pwr",
                                 "old.pwr", "middle.pwr", "new.pwr"}) {
    std::filesystem::last_write_time(
        write(name, std::string(1000, 'x')),
        std::filesystem::file_time_type::clock::now() - std::chrono::hours(hours_old));
    hours_old -= 24;
  }
  write(".open/live", "");
  write(GENERATE("outbox/unsent.upload", "outbox/unsent.webhook", "outbox/abandoned/unsent.upload"),
        "");
  SECTION("by age") { options.keep_s = 1.5 * 86'400; }
  SECTION("by size") { options.keep_bytes = 3000; }
  start();
  await_store([&] { return metrics.level(Metrics::Level::replay_folder_bytes) == 3000; });
  CHECK(metrics.total(Metrics::Count::replay_expired) == 2);
  for (const char* name : {"notes.txt", "outbox/kept.pwr", "live.pwr", "unsent.pwr", "new.pwr"}) {
    CHECK(exists(folder() / name));
  }
}

TEST_CASE_METHOD(StoreRig, "A replay is live for every server until its last byte is synced") {
  start();
  const ReplayLedger neighbour(folder(), {});
  disk->sync_stalled = true;
  std::future<bool> durable = play("m1");
  await_store([&] { return verify("m1").verdict == Verdict::holds; });
  SECTION("with its claim") {
    CHECK(neighbour.state("m1") == ReplayState::live);
    disk->mend();
    REQUIRE(durable.get());
    CHECK(neighbour.state("m1") == ReplayState::sealed);
    CHECK(seal_all_left(*must(ReplayStore::open(options, Log("off"), metrics))).empty());
    store->release("m1");
  }
  SECTION("once its ending is delivered") {
    store->release("m1");
    await_store([&] { return !exists(neighbour.folder().claim("m1")); });
    CHECK_FALSE(neighbour.purge("m1"));
    disk->mend();
  }
  await_store([&] { return neighbour.state("m1") == ReplayState::delivered; });
}

TEST_CASE_METHOD(StoreRig, "A check for room is answered by a disk that is full or stalled") {
  const bool stalls = GENERATE(false, true);
  if (stalls) options.timeout_s = 0.05;
  start();
  disk->stalled = stalls;
  disk->write_error = ENOSPC;
  const auto problem = std::make_shared<std::promise<std::string>>();
  store->check_room([this, problem] { problem->set_value(store->health().problem); });
  CHECK_THAT(problem->get_future().get(), Contains(stalls ? "has stalled" : "is full"));
}

TEST_CASE_METHOD(StoreRig, "A limit on size takes a new journal only once it is released") {
  options.keep_bytes = 1;
  start();
  REQUIRE(play("held").get());
  REQUIRE(play("released").get());
  store->release("released");
  await_store([&] { return !exists(store->path_of("released")); });
  CHECK(exists(store->path_of("held")));
}

TEST_CASE_METHOD(StoreRig, "A key is made at the first start and one that is given is only read") {
  start();
  const PublicKey made = store->key().public_key();
  const std::filesystem::path file = must(StateFolder::of_user()).signing_key_file();
  using std::filesystem::perms;
  CHECK(status(file).permissions() == (perms::owner_read | perms::owner_write));
  CHECK(must(load_public_keys(public_key_path(file))) == std::vector{made});

  // As Kubernetes mounts a Secret: a link, with nothing beside it.
  create_directory(folder() / "secret");
  create_symlink(file, folder() / "secret/key");
  options.folder = folder() / "elsewhere";
  options.key_file = folder() / "secret/key";
  start();
  CHECK(store->key().public_key() == made);
  CHECK(std::distance(std::filesystem::directory_iterator(folder() / "secret"), {}) == 1);

  options.key_file = write("bad.key", "hunter2");
  const Error error = ReplayStore::open(options, Log("off"), metrics).error();
  CHECK_THAT(error.message(),
             Contains("signing_key") && Contains("bad.key") && !Contains("hunter2"));
}

}  // namespace
}  // namespace pitwall

#include "server/storage/replay_store.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <atomic>
#include <condition_variable>
#include <set>

#include "server/config/evidence_config.hpp"
#include "server/storage/keyring.hpp"
#include "server/storage/recovery.hpp"
#include "server/storage/replay_queue.hpp"
#include "server/storage/retention.hpp"

namespace pitwall {
namespace {

class QueuedReplay : public LiveReplay {
 public:
  QueuedReplay(std::shared_ptr<ReplayQueue> queue, std::string id)
      : queue_(std::move(queue)), id_(std::move(id)) {}
  ~QueuedReplay() override {
    if (!sealed_) queue_->seal(id_, [](bool) {});
  }

  void when_claimed(std::function<void()> then) override {
    queue_->when_claimed(id_, std::move(then));
  }
  void append(std::vector<ReplayRecord> records) override {
    queue_->append(id_, std::move(records));
  }
  void seal(std::function<void(bool)> done) override {
    sealed_ = true;
    queue_->seal(id_, std::move(done));
  }

 private:
  std::shared_ptr<ReplayQueue> queue_;
  std::string id_;
  bool sealed_ = false;
};

class ThreadedStore : public ReplayStore {
 public:
  ThreadedStore(StoreOptions options, Keyring keyring, Log log, Metrics& metrics)
      : options_(std::move(options)),
        folder_(options_.folder),
        keyring_(std::move(keyring)),
        log_(std::move(log)),
        metrics_(metrics),
        ledger_(std::make_shared<ReplayLedger>(options_.folder, options_.receivers)),
        queue_(std::make_shared<ReplayQueue>(options_, ledger_, keyring_.key(), log_, metrics,
                                             [this] { wake(); })),
        retention_(options_, ledger_, log_, metrics),
        watcher_([this] { watch(); }) {}

  ~ThreadedStore() override {
    stopping_ = true;
    wake();
    watcher_.join();
    queue_->stop();
  }

  [[nodiscard]] const SigningKey& key() const override { return keyring_.key(); }
  [[nodiscard]] const Keyring& keyring() const override { return keyring_; }
  [[nodiscard]] std::filesystem::path path_of(const std::string& id) const override {
    return folder_.replay(id);
  }
  [[nodiscard]] std::shared_ptr<const ReplayLedger> ledger() const override { return ledger_; }
  [[nodiscard]] StoreHealth health() const override {
    const std::lock_guard lock(mutex_);
    return health_;
  }
  void check_room(std::function<void()> then) override { queue_->check_room(std::move(then)); }

  [[nodiscard]] bool is_writing(const std::string& id) const override { return queue_->holds(id); }

  std::shared_ptr<LiveReplay> begin(const std::string& id) override {
    queue_->begin(id);
    return std::make_shared<QueuedReplay>(queue_, id);
  }

  void release(const std::string& id) override {
    if (const std::lock_guard lock(mutex_); left_for_next_start_.contains(id)) return;
    queue_->release(id);
    retention_.note_growth();
  }

  [[nodiscard]] ReplayLedger& claims() override { return *ledger_; }

  Result<std::shared_ptr<LiveReplay>> go_on(const std::string& id, ByteView replay) override {
    if (const std::error_code error = queue_->go_on(id, replay)) return Error{"", error.message()};
    return std::shared_ptr<LiveReplay>(std::make_shared<QueuedReplay>(queue_, id));
  }

  std::optional<StoredMatch> seal_left(const std::string& id, const std::string& reason) override {
    Recovery recovery = recover_match(folder_, id, reason, keyring_, *options_.disk);
    report(recovery);
    if (!recovery.is_untrusted) return std::move(recovery.match);
    ledger_->disown(id);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<StoredMatch> find(const std::string& id) const override {
    return is_plain_id(id) ? read_sealed_match(folder_, id, keyring_) : std::nullopt;
  }

 private:
  void report(const Recovery& recovery) {
    const Log log = log_.for_match(recovery.match.setup.match_id);
    if (!recovery.fault.empty()) {
      metrics_.count(Metrics::Count::replay_failure);
      log.error("the replay that an earlier run left is not sealed: " + recovery.fault);
      const std::lock_guard lock(mutex_);
      if (recovery.may_pass) left_for_next_start_.insert(recovery.match.setup.match_id);
    } else if (recovery.sealed_now) {
      metrics_.count(Metrics::Count::replay_recovered);
      log.warn(fmt::format("sealed the replay that an earlier run left at frame {}",
                           recovery.match.end.frames));
    }
  }

  void wake() {
    const std::lock_guard lock(mutex_);
    woken_ = true;
    timer_.notify_one();
  }

  /// This thread never touches the disk, so it can tell when the others hang.
  void watch() {
    pthread_setname_np(pthread_self(), "disk-watch");
    const std::chrono::duration<double> period(std::min(0.25, options_.timeout_s / 4));
    while (!stopping_) {
      const ReplayQueue::Fault fault = queue_->review();
      publish(fault);
      for (const auto& then : fault.checked) then();
      retention_.purge_if_due();
      std::unique_lock lock(mutex_);
      timer_.wait_for(lock, period, [&] { return std::exchange(woken_, false); });
    }
  }

  void publish(const ReplayQueue::Fault& fault) {
    using Level = Metrics::Level;
    const int code = fault.error.value();
    const bool full = code == ENOSPC || code == EDQUOT || code == EFBIG;
    const bool read_only = code == EROFS || code == EACCES || code == EPERM;
    metrics_.set(Level::disk_stalled, fault.stalled ? 1 : 0);
    metrics_.set(Level::disk_full, full ? 1 : 0);
    metrics_.set(Level::disk_read_only, read_only ? 1 : 0);
    metrics_.set(Level::disk_failing, fault.error && !full && !read_only ? 1 : 0);

    std::string problem;
    if (fault.error) {
      const char* state = full ? "is full" : read_only ? "is read-only" : "fails";
      problem = fmt::format("the replay disk {}: {}", state, fault.error.message());
    }
    if (fault.stalled) problem = "the replay disk has stalled";
    const std::lock_guard lock(mutex_);
    if (std::exchange(health_.problem, problem) == problem) return;
    problem.empty() ? log_.info("the replay disk works again") : log_.error(problem);
  }

  const StoreOptions options_;
  const ReplayFolder folder_;
  const Keyring keyring_;
  const Log log_;
  Metrics& metrics_;

  mutable std::mutex mutex_;
  std::condition_variable timer_;
  bool woken_ = false;
  std::atomic<bool> stopping_ = false;
  StoreHealth health_;
  std::set<std::string> left_for_next_start_;

  std::shared_ptr<ReplayLedger> ledger_;
  std::shared_ptr<ReplayQueue> queue_;
  Retention retention_;
  std::thread watcher_;
};

}  // namespace

StoreOptions store_options(const EvidenceConfig& config) {
  return {.folder = config.replays,
          .key_file = config.signing_key,
          .timeout_s = config.disk_timeout_s,
          .buffer_bytes = config.journal_buffer_bytes,
          .keep_s = config.keep_replays_days * 86'400,
          .keep_bytes = config.keep_replays_bytes};
}

Result<std::unique_ptr<ReplayStore>> ReplayStore::open(StoreOptions options, const Log& log,
                                                       Metrics& metrics) {
  if (!options.disk) options.disk = std::make_shared<Disk>();
  const ReplayFolder folder(options.folder);
  std::error_code error = folder.probe(*options.disk);
  if (error == std::errc::no_space_on_device) {
    // Only a server that runs can make room, so this one starts, and says that it is not ready.
    log.error("the replay disk is full");
  } else if (error) {
    return Error{"replays", fmt::format("{}: cannot write a replay there: {}",
                                        options.folder.string(), error.message())};
  }
  Result<Keyring> keyring = Keyring::open(options.key_file, options.folder, log);
  if (!keyring) return Error{"signing_key", keyring.error().message()};
  return std::unique_ptr<ReplayStore>(
      std::make_unique<ThreadedStore>(std::move(options), *std::move(keyring), log, metrics));
}

}  // namespace pitwall

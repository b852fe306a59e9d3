#include "server/evidence/retention.hpp"

#include <atomic>
#include <mutex>

#include "server/evidence/replay_folder.hpp"
#include "server/ops/log.hpp"
#include "server/ops/metrics.hpp"

namespace pitwall {

struct Retention::Shared {
  using Clock = DiskThreads::Clock;

  void sweep() {
    const Clock::time_point began = Clock::now();
    const auto guarded_spare = [&](const std::string& id) {
      const std::lock_guard lock(owner_mutex);
      return metrics == nullptr || limits.spare(id);
    };
    const auto swept = folder.sweep({limits.keep_s, limits.keep_bytes, guarded_spare});
    for (const std::string& id : swept.deleted)
      log.for_match(id).info("retention deleted the replay");
    const std::lock_guard lock(owner_mutex);
    if (metrics == nullptr) return;
    metrics->count(Metrics::Count::replay_expired, swept.deleted.size());
    metrics->set(Metrics::Level::replay_folder_bytes, static_cast<double>(swept.kept_bytes));
    // However large the folder, listing it takes a small share of the time.
    const Clock::time_point now = Clock::now();
    earliest = now + 20 * (now - began);
    const bool is_over_limit = limits.keep_bytes > 0 && swept.kept_bytes > limits.keep_bytes;
    latest = now + std::chrono::seconds(is_over_limit ? 1 : 60);
    running = false;
  }

  const ReplayFolder folder;
  const ReplayFolder::Retention limits;
  const Log log;
  Metrics* metrics;  ///< Null once the owner is gone.
  std::mutex owner_mutex;
  std::atomic<bool> grown = false;
  std::atomic<bool> running = false;
  // The sweep's own while it runs.
  Clock::time_point earliest;
  Clock::time_point latest;
};

Retention::Retention(const StoreOptions& options, std::function<bool(const std::string&)> spare,
                     const Log& log, Metrics& metrics)
    : shared_(new Shared{ReplayFolder(options.folder),
                         {options.keep_s, options.keep_bytes, std::move(spare)},
                         log,
                         &metrics}) {}

Retention::~Retention() {
  thread_.stop(std::chrono::milliseconds(200));
  const std::lock_guard lock(shared_->owner_mutex);
  shared_->metrics = nullptr;
}

void Retention::sweep_if_due() {
  const Shared::Clock::time_point now = Shared::Clock::now();
  if (shared_->running || now < shared_->earliest) return;
  if (!shared_->grown.exchange(false) && now < shared_->latest) return;
  shared_->running = true;
  thread_.post([shared = shared_] { shared->sweep(); });
}

void Retention::note_growth() {
  if (shared_->limits.keep_bytes > 0) shared_->grown = true;
}

}  // namespace pitwall

#include "server/storage/retention.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <atomic>
#include <mutex>

#include "server/base/log.hpp"
#include "server/base/wall_clock.hpp"
#include "server/telemetry/metrics.hpp"

namespace pitwall {
namespace {

struct KeptReplay {
  double written_s;
  std::string id;
  std::uint64_t bytes;
};

std::vector<KeptReplay> oldest_first(const std::vector<std::filesystem::path>& paths) {
  std::vector<KeptReplay> replays;
  for (const std::filesystem::path& path : paths) {
    struct stat status{};
    if (::lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    const double written_s = static_cast<double>(status.st_mtim.tv_sec) +
                             1e-9 * static_cast<double>(status.st_mtim.tv_nsec);
    replays.push_back(
        {written_s, path.stem().string(), static_cast<std::uint64_t>(status.st_size)});
  }
  std::ranges::sort(replays, {}, &KeptReplay::written_s);
  return replays;
}

}  // namespace

struct Retention::Shared {
  using Clock = DiskThreads::Clock;

  void purge() {
    const Clock::time_point began = Clock::now();
    const std::vector<KeptReplay> replays = oldest_first(ledger->folder().replays());
    const double now_s = 1e-3 * static_cast<double>(unix_ms());
    std::uint64_t kept_bytes = 0;
    std::uint64_t deleted = 0;
    for (const KeptReplay& each : replays) kept_bytes += each.bytes;
    const auto is_over_limit = [&] { return keep_bytes > 0 && kept_bytes > keep_bytes; };
    for (const auto& [written_s, id, bytes] : replays) {
      const bool too_old = keep_s > 0 && now_s - written_s > keep_s;
      if (stopped || (!too_old && !is_over_limit())) break;
      if (!ledger->purge(id)) continue;
      kept_bytes -= bytes;
      ++deleted;
      log.for_match(id).info("retention deleted the replay");
    }
    const std::lock_guard lock(owner_mutex);
    if (stopped) return;
    metrics.count(Metrics::Count::replay_expired, deleted);
    metrics.set(Metrics::Level::replay_folder_bytes, static_cast<double>(kept_bytes));
    // However large the folder, listing it takes a small share of the time.
    const Clock::time_point now = Clock::now();
    earliest = now + 20 * (now - began);
    latest = now + std::chrono::seconds(is_over_limit() ? 1 : 60);
    running = false;
  }

  const std::shared_ptr<const ReplayLedger> ledger;
  const double keep_s;
  const std::uint64_t keep_bytes;
  const Log log;
  Metrics& metrics;  ///< Gone once `stopped`.
  std::mutex owner_mutex;
  std::atomic<bool> stopped = false;
  std::atomic<bool> grown = false;
  std::atomic<bool> running = false;
  // The purge's own while it runs.
  Clock::time_point earliest;
  Clock::time_point latest;
};

Retention::Retention(const StoreOptions& options, std::shared_ptr<const ReplayLedger> ledger,
                     const Log& log, Metrics& metrics)
    : shared_(new Shared{std::move(ledger), options.keep_s, options.keep_bytes, log, metrics}) {}

Retention::~Retention() {
  thread_.stop(std::chrono::milliseconds(200));
  const std::lock_guard lock(shared_->owner_mutex);
  shared_->stopped = true;
}

void Retention::purge_if_due() {
  const Shared::Clock::time_point now = Shared::Clock::now();
  if (shared_->running || now < shared_->earliest) return;
  if (!shared_->grown.exchange(false) && now < shared_->latest) return;
  shared_->running = true;
  thread_.post([shared = shared_] { shared->purge(); });
}

void Retention::note_growth() {
  if (shared_->keep_bytes > 0) shared_->grown = true;
}

}  // namespace pitwall

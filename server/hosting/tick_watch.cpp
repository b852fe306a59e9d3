#include "server/hosting/tick_watch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <utility>

#include "server/base/loop.hpp"
#include "server/base/process.hpp"
#include "server/hosting/tick_budget.hpp"
#include "server/hosting/tick_offsets.hpp"

namespace pitwall {
namespace {

using ThreadRole = WatchedThread::Role;
constexpr std::array<std::string_view, 5> thread_role_names{"clock", "simulate", "journal",
                                                            "unpaced", "network"};

struct SharedBudget {
  SharedBudget(std::size_t threads, double limit) : budget(threads, limit), offsets(threads) {}
  std::mutex mutex;
  TickBudget budget;
  std::vector<TickOffsets> offsets;  ///< By clock thread.
  double last_price = TickBudget::price(0, 1);
};

class BookedSlot : public TickSlot {
 public:
  /// Make it under `shared->mutex`.
  BookedSlot(std::shared_ptr<SharedBudget> shared, double price, std::size_t seats)
      : shared_(std::move(shared)),
        thread_(std::ranges::min_element(shared_->offsets, {}, &TickOffsets::count) -
                shared_->offsets.begin()),
        number_(shared_->offsets[thread_].take()),
        seats_(seats) {
    rebook({price});
  }
  ~BookedSlot() override {
    const std::lock_guard lock(shared_->mutex);
    rebook({});
    shared_->offsets[thread_].release(number_);
  }

  [[nodiscard]] std::size_t thread() const override { return thread_; }
  [[nodiscard]] double offset() const override { return TickOffsets::offset_of(number_); }
  void report(double work_per_frame, std::uint32_t frames_raced) override {
    const std::lock_guard lock(shared_->mutex);
    rebook(booking_.after(frames_raced, TickBudget::price(work_per_frame, seats_)));
  }

 private:
  void rebook(const TickBudget::Booking& booking) {
    shared_->budget.change(std::exchange(booking_, booking), booking);
  }

  std::shared_ptr<SharedBudget> shared_;
  std::size_t thread_;
  std::size_t number_;
  std::size_t seats_;
  TickBudget::Booking booking_;
};

double steady_now_s() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// What a watched thread says of itself. One question is open at a time, so only it writes.
struct Heartbeat {
  std::atomic<bool> asked = false;
  std::atomic<double> share = 0;
  double cpu_s = 0;
  double time_s = 0;

  void answer() {
    const double cpu_before_s = std::exchange(cpu_s, thread_cpu_s());
    const double time_before_s = std::exchange(time_s, steady_now_s());
    if (time_before_s > 0 && time_s > time_before_s) {
      share = (cpu_s - cpu_before_s) / (time_s - time_before_s);
    }
    asked = false;
  }
};

struct Probe {
  WatchedThread thread;
  std::shared_ptr<Heartbeat> heartbeat = std::make_shared<Heartbeat>();
  /// Counted in rounds and not by the clock, so that a pause of the whole process is no hang.
  double silent_s = 0;

  void ask(double round_s) {
    silent_s = heartbeat->asked.exchange(true) ? silent_s + round_s : 0;
    if (silent_s == 0) thread.post([asked = heartbeat] { asked->answer(); });
  }
};

}  // namespace

struct TickWatch::Impl {
  Metrics& metrics;
  Log log;
  double hang_timeout_s;
  double round_s = std::min(0.25, hang_timeout_s / 4);
  std::vector<Probe> probes;
  std::shared_ptr<SharedBudget> shared;
  double cores = 1;
  unsigned rounds = 0;
  std::optional<std::string> hang;  ///< Under `shared->mutex`.
  std::optional<Periodic> watcher;

  void make_round() {
    // A pod may be resized while it runs.
    if (rounds++ % 40 == 0) cores = usable_cores();
    for (Probe& probe : probes) probe.ask(round_s);
    const double share = paced_share();
    const std::optional<std::string> found = find_hang();
    const std::lock_guard lock(shared->mutex);
    shared->budget.measure(share, round_s);
    metrics.set(Metrics::Level::tick_load, shared->budget.load());
    metrics.count(Metrics::Count::log_line_dropped,
                  log.dropped_lines() - metrics.total(Metrics::Count::log_line_dropped));
    if (found && !hang) log.error(*found);
    if (hang && !found) log.info("every thread answers again");
    hang = found;
  }

  /// The tightest of three things: any thread whose work no other can take, the simulation's pool,
  /// and the cores that they all share.
  [[nodiscard]] double paced_share() const {
    double busiest = 0;
    double simulating = 0;
    double total = 0;
    double clocks = 0;
    for (const Probe& probe : probes) {
      const ThreadRole role = probe.thread.role;
      if (role == ThreadRole::unpaced) continue;
      const double share = probe.heartbeat->share;
      total += share;
      if (role == ThreadRole::clock) ++clocks;
      if (role == ThreadRole::simulate) {
        simulating += share;
      } else {
        busiest = std::max(busiest, share);
      }
    }
    return std::max({busiest, simulating / clocks, total / cores});
  }

  std::optional<std::string> find_hang() {
    const auto is_hung = [this](const Probe& probe) {
      // A journal writer waits for the disk, and a new process would not mend that.
      return probe.thread.role != ThreadRole::journal && probe.silent_s >= hang_timeout_s;
    };
    metrics.set(Metrics::Level::hung_threads,
                static_cast<double>(std::ranges::count_if(probes, is_hung)));
    const auto first = std::ranges::find_if(probes, is_hung);
    if (first == probes.end()) return std::nullopt;
    return fmt::format("a thread ({}) has not answered for {:g} s (hang_timeout_s)",
                       thread_role_names[static_cast<std::size_t>(first->thread.role)],
                       hang_timeout_s);
  }
};

TickWatch::TickWatch(const OperationsConfig& config, Metrics& metrics, const Log& log,
                     std::vector<WatchedThread> threads)
    : impl_(new Impl{metrics, log, config.hang_timeout_s}) {
  const auto paced = std::ranges::count(threads, ThreadRole::clock, &WatchedThread::role);
  for (WatchedThread& thread : threads) impl_->probes.push_back({std::move(thread)});
  impl_->shared = std::make_shared<SharedBudget>(paced, config.max_tick_load);
  metrics.set(Metrics::Level::tick_threads, static_cast<double>(paced));
  metrics.set(Metrics::Level::tick_load_limit, config.max_tick_load);
  impl_->watcher.emplace("watch", impl_->log, from_seconds(impl_->round_s),
                         [impl = impl_.get()] { impl->make_round(); });
}

TickWatch::~TickWatch() = default;

std::optional<std::string> TickWatch::hang() const {
  const std::lock_guard lock(impl_->shared->mutex);
  return impl_->hang;
}

std::unique_ptr<TickSlot> TickWatch::book(double work_per_frame, std::size_t seats, bool is_owed) {
  SharedBudget& shared = *impl_->shared;
  const double price = TickBudget::price(work_per_frame, seats);
  const std::lock_guard lock(shared.mutex);
  const bool has_room = is_owed || shared.budget.has_room(price);
  // One costly order that is refused does not make the server full for all others.
  shared.last_price = has_room ? price : std::min(price, shared.last_price);
  return has_room ? std::make_unique<BookedSlot>(impl_->shared, price, seats) : nullptr;
}

bool TickWatch::at_limit() const {
  const std::lock_guard lock(impl_->shared->mutex);
  return !impl_->shared->budget.has_room(impl_->shared->last_price);
}

}  // namespace pitwall

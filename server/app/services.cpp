#include "server/app/services.hpp"

#include "server/base/process.hpp"

namespace pitwall {
namespace {

/// The rest is for the bursts of the threads that cannot wait.
std::optional<double> share_of_quota() {
  const std::optional<double> cores = cpu_quota();
  return cores ? std::optional(0.8 * *cores) : std::nullopt;
}

}  // namespace

Services::Services(Config settings)
    : config(std::move(settings)),
      log(config.log_level, config.log_format),
      spare_time(share_of_quota()) {
  using Role = WatchedThread::Role;
  std::vector<WatchedThread> watched;
  const auto keep_watch = [&](Role role, Loop& loop) {
    watched.push_back({role, std::bind_front(&Loop::post, &loop)});
  };
  const unsigned threads = config.tick_threads > 0 ? config.tick_threads : default_tick_threads();
  for (unsigned i = 0; i < threads; ++i) {
    keep_watch(Role::paced, paced_.emplace_back("paced", log));
    keep_watch(Role::unpaced, unpaced_.emplace_back("unpaced", log, rest()));
  }
  keep_watch(Role::network, network);
  watch = std::make_unique<TickWatch>(config, metrics, log, std::move(watched));
  metrics.set(Metrics::Level::match_limit, config.max_matches);
}

Loop& Services::tick_loop(const TickSlot* slot) {
  return slot != nullptr ? paced_[slot->thread()] : unpaced_[unpaced_turn_++ % unpaced_.size()];
}

void Services::put_paced_first(bool on) {
  spare_time.enforce(on);
  for (Loop* loop : background_loops()) loop->set_idle_only(on);
}

std::vector<Loop*> Services::background_loops() {
  std::vector<Loop*> loops{&verify, &orders, &work};
  for (Loop& loop : unpaced_) loops.push_back(&loop);
  return loops;
}

void Services::stop() {
  if (stopping.exchange(true)) return;
  // Each stops before those that it hands work to.
  std::vector<Loop*> loops = background_loops();
  for (Loop& loop : paced_) loops.push_back(&loop);
  loops.insert(loops.end(), {&delivery, &disk, &network, &admin});
  for (Loop* loop : loops) loop->stop();
  watch.reset();
  store.reset();
  for (Loop* loop : loops) loop->discard_tasks();
}

}  // namespace pitwall

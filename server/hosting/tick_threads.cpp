#include "server/hosting/tick_threads.hpp"

#include "server/base/process.hpp"

namespace pitwall {

TickThreads::TickThreads(const OperationsConfig& config, Metrics& metrics, const Log& log,
                         SpareTime& spare_time, Loop& network) {
  using Role = WatchedThread::Role;
  std::vector<WatchedThread> watched;
  const auto keep_watch = [&](Role role, Loop& loop) {
    watched.push_back({role, std::bind_front(&Loop::post, &loop)});
  };
  const Task rest = [&spare_time] { spare_time.give_way(); };
  const unsigned threads = config.tick_threads > 0 ? config.tick_threads : default_tick_threads();
  for (unsigned i = 0; i < threads; ++i) {
    keep_watch(Role::paced, paced_.emplace_back("paced", log));
    keep_watch(Role::unpaced, unpaced_.emplace_back("unpaced", log, rest));
  }
  keep_watch(Role::network, network);
  watch_.emplace(config, metrics, log, std::move(watched));
}

Loop& TickThreads::loop_for(const TickSlot* slot) {
  return slot != nullptr ? paced_[slot->thread()] : unpaced_[unpaced_turn_++ % unpaced_.size()];
}

void TickThreads::set_idle_only(bool on) {
  for (Loop& loop : unpaced_) loop.set_idle_only(on);
}

void TickThreads::stop() {
  for (Loop& loop : unpaced_) loop.stop();
  for (Loop& loop : paced_) loop.stop();
}

void TickThreads::discard_tasks() {
  watch_.reset();
  for (Loop& loop : unpaced_) loop.discard_tasks();
  for (Loop& loop : paced_) loop.discard_tasks();
}

}  // namespace pitwall

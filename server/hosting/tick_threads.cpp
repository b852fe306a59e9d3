#include "server/hosting/tick_threads.hpp"

#include "server/base/process.hpp"
#include "server/base/scheduling.hpp"

namespace pitwall {

TickThreads::TickThreads(const OperationsConfig& config, Metrics& metrics, const Log& log,
                         SpareTime& spare_time, Loop& network)
    : count_(config.tick_threads > 0 ? config.tick_threads : default_tick_threads()),
      simulators_("simulate", count_ + 1, schedule_as_batch),
      journal_writer_("inputs", 1, schedule_promptly),
      unpaced_journal_writer_("inputs", 1, {}) {
  using Role = WatchedThread::Role;
  std::vector<WatchedThread> watched;
  const auto keep_watch = [&](Role role, Loop& loop) {
    watched.push_back({role, std::bind_front(&Loop::post, &loop)});
  };
  const Task rest = [&spare_time] { spare_time.give_way(); };
  for (unsigned i = 0; i < count_; ++i) {
    keep_watch(Role::clock, clocks_.emplace_back("clock", log));
    clocks_.back().post(schedule_promptly);
    keep_watch(Role::unpaced, unpaced_relays_.emplace_back("unpaced-relay", log));
    keep_watch(Role::unpaced, unpaced_simulators_.emplace_back("unpaced", log, rest));
  }
  for (std::size_t i = 0; i < simulators_.size(); ++i) {
    watched.push_back({Role::simulate, std::bind_front(&WorkerPool::post_to, &simulators_, i)});
  }
  watched.push_back({Role::journal, std::bind_front(&WorkerPool::post_to, &journal_writer_, 0)});
  keep_watch(Role::network, network);
  watch_.emplace(config, metrics, log, std::move(watched));
}

MatchThreads TickThreads::threads_for(const TickSlot* slot) {
  if (slot != nullptr) {
    return {clocks_[slot->thread()], std::bind_front(&WorkerPool::post, &simulators_),
            journal_writer_, lobby_writer_};
  }
  const std::size_t turn = unpaced_turn_++ % count_;
  const auto in_order = [&loop = unpaced_simulators_[turn]](double, Task work, Task then) {
    loop.post([work = std::move(work), then = std::move(then)] {
      work();
      then();
    });
  };
  return {unpaced_relays_[turn], in_order, unpaced_journal_writer_, lobby_writer_};
}

void TickThreads::set_idle_only(bool on) {
  for (Loop& loop : unpaced_simulators_) loop.set_idle_only(on);
}

void TickThreads::stop() {
  for (Loop& loop : unpaced_relays_) loop.stop();
  for (Loop& loop : unpaced_simulators_) loop.stop();
  for (Loop& loop : clocks_) loop.stop();
  for (WorkerPool* pool :
       {&simulators_, &journal_writer_, &unpaced_journal_writer_, &lobby_writer_})
    pool->stop();
}

void TickThreads::discard_tasks() {
  watch_.reset();
  for (Loop& loop : unpaced_relays_) loop.discard_tasks();
  for (Loop& loop : unpaced_simulators_) loop.discard_tasks();
  for (Loop& loop : clocks_) loop.discard_tasks();
}

}  // namespace pitwall

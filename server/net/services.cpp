#include "server/net/services.hpp"

#include <algorithm>
#include <thread>

namespace pitwall {

Services::Services(Config settings)
    : config(std::move(settings)), log(config.log_level, config.log_format) {
  const unsigned cores = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
  for (unsigned i = 0; i < (config.tick_threads > 0 ? config.tick_threads : cores); ++i) {
    paced_.emplace_back("paced", log);
    unpaced_.emplace_back("unpaced", log);
  }
}

Loop& Services::tick_loop(Pace pace) {
  return pace == Pace::real ? paced_[paced_turn_++ % paced_.size()]
                            : unpaced_[unpaced_turn_++ % unpaced_.size()];
}

void Services::stop() {
  if (stopping.exchange(true)) return;
  // Each stops before those that it hands work to.
  std::vector<Loop*> loops{&verify, &work};
  for (Loop& loop : paced_) loops.push_back(&loop);
  for (Loop& loop : unpaced_) loops.push_back(&loop);
  loops.insert(loops.end(), {&disk, &network, &admin});
  for (Loop* loop : loops) loop->stop();
  for (Loop* loop : loops) loop->discard_tasks();
}

}  // namespace pitwall

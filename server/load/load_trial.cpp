#include "server/load/load_trial.hpp"

#include "server/base/failure.hpp"
#include "server/base/process.hpp"

namespace pitwall {

LoadTrial::LoadTrial(const AdminClient& admin, const LoadPlan& plan)
    : admin_(admin), driver_(admin, plan) {
  on_stop_signals(signals_, [this] { interrupted_ = true; });
  settle(1);
  one_match_ = or_fail(admin_.scrape());
}

LoadFigures LoadTrial::measure(std::size_t matches, Duration time) {
  const std::size_t failures_before = driver_.failures();
  settle(matches);
  std::string refusal = driver_.refusal();
  const MetricsPage before = or_fail(admin_.scrape());
  const Instant began = clock_now();
  const double cpu_before_s = thread_cpu_s();
  const std::size_t finished_before = driver_.finished();
  const std::size_t as_rehearsed_before = driver_.as_rehearsed();
  play(matches, time, [&] {
    if (refusal.empty()) refusal = driver_.refusal();
    return false;
  });
  const MetricsPage after = or_fail(admin_.scrape());
  const double seconds = to_seconds(clock_now() - began);
  LoadFigures figures = load_figures(matches, one_match_, before, after, seconds);
  figures.generator_cores = (thread_cpu_s() - cpu_before_s) / seconds;
  figures.finished = driver_.finished() - finished_before;
  figures.as_rehearsed = driver_.as_rehearsed() - as_rehearsed_before;
  figures.refusal = refusal;
  figures.failed_clients = driver_.failures() - failures_before;
  return figures;
}

/// Until the matches run and their cars have left the grid, where they cost less.
void LoadTrial::settle(std::size_t matches) {
  const std::size_t failures_before = driver_.failures();
  play(matches, std::chrono::minutes(2), [&] {
    return driver_.racing() >= matches || !driver_.refusal().empty() ||
           driver_.failures() > failures_before;
  });
  if (driver_.racing() == 0 && driver_.failures() > 0) {
    throw Failure("the clients cannot play: " + last_failure() + "; see --connect");
  }
  if (matches > 1) play(matches, std::chrono::seconds(3), [] { return false; });
}

void LoadTrial::play(std::size_t matches, Duration time, const std::function<bool()>& done) {
  for (const Instant end = clock_now() + time; clock_now() < end && !done();) {
    if (interrupted_) throw Failure("interrupted", Exit::refused);
    or_fail(driver_.turn(matches));
  }
}

}  // namespace pitwall

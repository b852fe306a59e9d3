#pragma once

#include <csignal>

// SIGTERM, SIGINT and SIGUSR1, before an event loop takes them. Linux drops a signal to PID 1 that
// has no handler, so a container that left them to their default would never stop.
namespace pitwall {

/// From now on, each of them ends the process at once with status 0.
void exit_on_stop_signals();

/// If this is PID 1, each ends it as it would any other process, with the status that a
/// shell would report: 128 and the signal's number.
void die_of_stop_signals_as_init();

/// Keeps them pending until it is destroyed. Threads that start meanwhile never take them.
class DeferredStopSignals {
 public:
  DeferredStopSignals();
  ~DeferredStopSignals();
  DeferredStopSignals(const DeferredStopSignals&) = delete;
  DeferredStopSignals& operator=(const DeferredStopSignals&) = delete;

 private:
  sigset_t earlier_mask_{};
};

}  // namespace pitwall

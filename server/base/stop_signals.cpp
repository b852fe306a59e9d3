#include "server/base/stop_signals.hpp"

#include <pthread.h>
#include <unistd.h>

#include <array>

namespace pitwall {
namespace {

constexpr std::array stop_signal_numbers{SIGTERM, SIGINT, SIGUSR1};

}  // namespace

void exit_on_stop_signals() {
  for (const int number : stop_signal_numbers) std::signal(number, [](int) { _exit(0); });
}

void die_of_stop_signals_as_init() {
  if (getpid() != 1) return;
  for (const int number : stop_signal_numbers) {
    std::signal(number, [](int received) { _exit(128 + received); });
  }
}

DeferredStopSignals::DeferredStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : stop_signal_numbers) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, &earlier_mask_);
}

DeferredStopSignals::~DeferredStopSignals() {
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

}  // namespace pitwall

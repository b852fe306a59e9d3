#include "server/base/periodic.hpp"

#include <pthread.h>

namespace pitwall {

Periodic::Periodic(const char* name, std::chrono::duration<double> pause,
                   std::function<void()> task)
    : thread_([this, pause, task = std::move(task)](const std::stop_token& stop) {
        std::unique_lock lock(mutex_);
        while (!stop.stop_requested()) {
          task();
          stopped_.wait_for(lock, stop, pause, [] { return false; });
        }
      }) {
  pthread_setname_np(thread_.native_handle(), name);
}

}  // namespace pitwall

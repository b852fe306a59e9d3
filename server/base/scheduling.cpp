#include "server/base/scheduling.hpp"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdint>

namespace pitwall {
namespace {

/// The kernel's `sched_attr`, which glibc 2.36 does not declare.
struct SchedulerAttributes {
  std::uint32_t size = sizeof(SchedulerAttributes);
  std::uint32_t policy = SCHED_OTHER;
  std::uint64_t flags = 0;
  std::int32_t nice = getpriority(PRIO_PROCESS, 0);
  std::uint32_t priority = 0;
  std::uint64_t slice_ns = 0;
  std::uint64_t deadline_ns = 0;
  std::uint64_t period_ns = 0;
};

/// An operator who has given the process another policy knows better.
void set_scheduler_attributes(const SchedulerAttributes& attributes) {
  if (sched_getscheduler(0) == SCHED_OTHER) syscall(SYS_sched_setattr, 0, &attributes, 0);
}

}  // namespace

// Since Linux 6.12, a thread with a shorter slice preempts one with a longer.
void schedule_promptly() { set_scheduler_attributes({.slice_ns = 500'000}); }

void schedule_as_batch() { set_scheduler_attributes({.policy = SCHED_BATCH}); }

}  // namespace pitwall

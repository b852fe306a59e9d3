#pragma once

// Hints to Linux's scheduler about the calling thread. None needs a privilege or changes the
// thread's share of the CPU, and one that the kernel does not know is ignored.
namespace pitwall {

/// It runs in short bursts, and should get a core as soon as it wakes.
void schedule_promptly();
/// It should not take a core from the thread that wakes it.
void schedule_as_batch();

}  // namespace pitwall

#pragma once

#include <algorithm>
#include <cstddef>
#include <ctime>
#include <vector>

namespace pitwall::cli {

/// By default in this thread's CPU time, which other processes do not add to.
template <class Work>
double milliseconds_of(Work&& work, clockid_t clock = CLOCK_THREAD_CPUTIME_ID) {
  timespec start{};
  timespec end{};
  clock_gettime(clock, &start);
  work();
  clock_gettime(clock, &end);
  return static_cast<double>(end.tv_sec - start.tv_sec) * 1e3 +
         static_cast<double>(end.tv_nsec - start.tv_nsec) / 1e6;
}

/// A step does the same work in every run, so its least time is the one with the least noise.
inline void keep_least(std::vector<double>& frame_ms, std::size_t frame, double milliseconds) {
  if (frame == frame_ms.size()) frame_ms.push_back(milliseconds);
  frame_ms[frame] = std::min(frame_ms[frame], milliseconds);
}

}  // namespace pitwall::cli

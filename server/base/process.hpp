#pragma once

#include <filesystem>
#include <optional>

// What Linux says of this process.
namespace pitwall {

struct ProcessUsage {
  double resident_bytes = 0;
  double virtual_bytes = 0;
  double threads = 0;
  double open_descriptors = 0;
  double descriptor_limit = 0;
  double cores = 0;        ///< As `usable_cores`.
  double throttled_s = 0;  ///< By its cgroup's CPU quota.
};

ProcessUsage process_usage();
double process_cpu_s();
/// The CPU time of the calling thread.
double thread_cpu_s();

/// In cores: the tightest quota of this process's cgroup and those above it, in version 1 or 2.
/// `root` holds proc/ and sys/.
std::optional<double> cpu_quota(const std::filesystem::path& root = "/");
/// The cores that it may run on, or its quota if that is less.
double usable_cores();
/// What a `tick_threads` of 0 means. Half a core more is not worth a thread that is throttled.
unsigned default_tick_threads(double cores = usable_cores());

/// Gives the heap's free pages back to the system. The allocator keeps those that lie between
/// blocks in use, so the small records of ended matches would otherwise pin their worlds' pages.
void release_free_memory();
/// Gives each large block fresh pages of its own. A world reserves far more than it touches, and on
/// pages that an ended world had used, all of that would be resident.
void map_large_blocks();

/// Another after each start of the host. Empty if Linux does not say.
std::string boot_id();

/// Lifts the soft limit on descriptors to the hard one.
void raise_descriptor_limit();

}  // namespace pitwall

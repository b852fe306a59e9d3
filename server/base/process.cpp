#include "server/base/process.hpp"

#include <malloc.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <fstream>
#include <string>
#include <vector>

#include "server/base/numbers.hpp"

namespace pitwall {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> words_in(const fs::path& file) {
  std::ifstream in(file);
  std::vector<std::string> words;
  for (std::string word; in >> word;) words.push_back(word);
  return words;
}

/// 0 if there is none.
double number_at(const std::vector<std::string>& words, std::size_t index) {
  return index < words.size() ? parse_number<double>(words[index]).value_or(0) : 0;
}

double number_after(const std::vector<std::string>& words, std::string_view key) {
  return number_at(words,
                   static_cast<std::size_t>(std::ranges::find(words, key) - words.begin()) + 1);
}

/// Its own first. In a container the mount may begin anywhere on the path, so some do not exist.
std::vector<fs::path> cpu_cgroups(const fs::path& root) {
  std::vector<fs::path> folders;
  std::ifstream in(root / "proc/self/cgroup");
  for (std::string line; std::getline(in, line);) {
    const std::size_t first = line.find(':');
    const std::size_t second = line.find(':', first + 1);
    if (second == std::string::npos) continue;
    const std::string controllers = line.substr(first + 1, second - first - 1);
    if (!controllers.empty() && ("," + controllers + ",").find(",cpu,") == std::string::npos)
      continue;
    const fs::path mount = root / "sys/fs/cgroup" / controllers;
    for (fs::path group = fs::path(line.substr(second + 1)).relative_path(); !group.empty();
         group = group.parent_path()) {
      folders.push_back(mount / group);
    }
    folders.push_back(mount);
  }
  return folders;
}

std::optional<double> quota_of(const fs::path& cgroup) {
  std::vector<std::string> words = words_in(cgroup / "cpu.max");
  if (words.empty()) {
    words = words_in(cgroup / "cpu.cfs_quota_us");
    for (std::string& word : words_in(cgroup / "cpu.cfs_period_us"))
      words.push_back(std::move(word));
  }
  const double quota_us = number_at(words, 0);
  const double period_us = number_at(words, 1);
  return quota_us > 0 && period_us > 0 ? std::optional(quota_us / period_us) : std::nullopt;
}

double throttled_time_s() {
  double most = 0;
  for (const fs::path& cgroup : cpu_cgroups("/")) {
    const std::vector<std::string> words = words_in(cgroup / "cpu.stat");
    most = std::max({most, number_after(words, "throttled_usec") / 1e6,
                     number_after(words, "throttled_time") / 1e9});
  }
  return most;
}

double cpu_clock_s(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double count_descriptors(double limit) {
  std::error_code error;
  fs::directory_iterator entry("/proc/self/fd", error);
  if (error == std::errc::too_many_files_open) return limit;
  double count = -1;  // The listing holds one of them.
  for (; !error && entry != fs::directory_iterator(); entry.increment(error)) ++count;
  return std::max(count, 0.0);
}

}  // namespace

ProcessUsage process_usage() {
  const std::vector<std::string> status = words_in("/proc/self/status");
  rlimit descriptors{};
  getrlimit(RLIMIT_NOFILE, &descriptors);
  const auto limit = static_cast<double>(descriptors.rlim_cur);
  return {.resident_bytes = number_after(status, "VmRSS:") * 1024,
          .virtual_bytes = number_after(status, "VmSize:") * 1024,
          .threads = number_after(status, "Threads:"),
          .open_descriptors = count_descriptors(limit),
          .descriptor_limit = limit,
          .cores = usable_cores(),
          .throttled_s = throttled_time_s()};
}

double process_cpu_s() { return cpu_clock_s(CLOCK_PROCESS_CPUTIME_ID); }

double thread_cpu_s() { return cpu_clock_s(CLOCK_THREAD_CPUTIME_ID); }

std::optional<double> cpu_quota(const fs::path& root) {
  std::optional<double> tightest;
  for (const fs::path& cgroup : cpu_cgroups(root)) {
    const std::optional<double> quota = quota_of(cgroup);
    if (quota && (!tightest || *quota < *tightest)) tightest = quota;
  }
  return tightest;
}

double usable_cores() {
  cpu_set_t allowed;
  const long count = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                         ? CPU_COUNT(&allowed)
                         : sysconf(_SC_NPROCESSORS_ONLN);
  const auto cores = static_cast<double>(std::max(count, 1L));
  return std::min(cores, cpu_quota().value_or(cores));
}

unsigned default_tick_threads(double cores) {
  return static_cast<unsigned>(std::clamp(cores + 0.49, 1.0, 8.0));
}

void release_free_memory() { malloc_trim(0); }

void map_large_blocks() {
  // This is glibc's first threshold, which it would raise at the first such block that is freed.
  // NOLINTNEXTLINE(concurrency-mt-unsafe): no other thread has started.
  mallopt(M_MMAP_THRESHOLD, 128 * 1024);
}

std::string boot_id() {
  std::string id;
  std::ifstream("/proc/sys/kernel/random/boot_id") >> id;
  return id;
}

void raise_descriptor_limit() {
  rlimit descriptors{};
  if (getrlimit(RLIMIT_NOFILE, &descriptors) != 0) return;
  descriptors.rlim_cur = descriptors.rlim_max;
  setrlimit(RLIMIT_NOFILE, &descriptors);
}

}  // namespace pitwall

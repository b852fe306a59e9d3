#pragma once

#include <sys/ptrace.h>
#include <sys/wait.h>

#include <fstream>

#include "tests/e2e/harness.hpp"

namespace pitwall::e2e {

inline std::vector<pid_t> threads_named(const Process& process, const std::string& name) {
  std::vector<pid_t> ids;
  const std::string tasks = "/proc/" + std::to_string(process.id()) + "/task";
  for (const auto& task : std::filesystem::directory_iterator(tasks)) {
    std::string found;
    std::ifstream(task.path() / "comm") >> found;
    if (found == name) ids.push_back(std::stoi(task.path().filename()));
  }
  REQUIRE_FALSE(ids.empty());
  return ids;
}

/// Holds one thread still, as a debugger would.
class FrozenThread {
 public:
  explicit FrozenThread(pid_t id) : id_(id) {
    REQUIRE(ptrace(PTRACE_SEIZE, id, nullptr, nullptr) == 0);
    ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr);
    waitpid(id, nullptr, __WALL);
  }
  ~FrozenThread() { ptrace(PTRACE_DETACH, id_, nullptr, nullptr); }

 private:
  pid_t id_;
};

}  // namespace pitwall::e2e

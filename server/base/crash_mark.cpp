#include "server/base/crash_mark.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <memory>
#include <mutex>
#include <tuple>

namespace pitwall {
namespace {

thread_local std::atomic<const char*> crash_file = nullptr;
std::array<struct sigaction, NSIG> earlier_fault_actions;

void mark_crash(int number, siginfo_t* info, void*) {
  const bool is_fault = info->si_code > 0;
  const char* file = crash_file;
  if (file != nullptr && (is_fault || info->si_pid == getpid())) {
    const int opened = open(file, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    std::ignore = write(opened, "!", 1);
  }
  sigaction(number, &earlier_fault_actions[number], nullptr);
  // A fault comes again by itself, with its address, for a sanitizer or the core dump.
  if (!is_fault) raise(number);
}

void catch_faults() {
  struct sigaction action{};
  action.sa_sigaction = mark_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) {
    sigaction(number, &action, &earlier_fault_actions[number]);
  }
}

/// So that the handler runs after a stack overflow too. Its pages cost nothing until then.
class SpareStack {
 public:
  SpareStack() {
    stack_t stack{};
    if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return;
    constexpr std::size_t size = 64 << 10;
    memory_ = std::make_unique_for_overwrite<char[]>(size);
    stack = {.ss_sp = memory_.get(), .ss_flags = 0, .ss_size = size};
    sigaltstack(&stack, nullptr);
  }
  ~SpareStack() {
    const stack_t none{.ss_sp = nullptr, .ss_flags = SS_DISABLE, .ss_size = 0};
    if (memory_) sigaltstack(&none, nullptr);
  }

 private:
  std::unique_ptr<char[]> memory_;
};

}  // namespace

CrashMark::CrashMark(const std::filesystem::path& file) {
  static std::once_flag caught;
  std::call_once(caught, catch_faults);
  thread_local const SpareStack spare_stack;
  crash_file = file.c_str();
}

CrashMark::~CrashMark() { crash_file = nullptr; }

std::uintmax_t CrashMark::count(const std::filesystem::path& file) {
  std::error_code missing;
  const std::uintmax_t size = file_size(file, missing);
  return missing ? 0 : size;
}

}  // namespace pitwall

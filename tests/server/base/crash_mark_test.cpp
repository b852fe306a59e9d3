#include "server/base/crash_mark.hpp"

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <csignal>

#include "tests/server/content/scratch.hpp"

namespace pitwall {
namespace {

TEST_CASE("A crash is marked only if it comes from the marked work itself") {
  const std::string how = GENERATE("abort", "outside the work", "from another process");
  const testing::Scratch scratch;
  const std::filesystem::path file = scratch.path("marks");
  const pid_t child = fork();
  if (child == 0) {
    const rlimit no_core{};
    setrlimit(RLIMIT_CORE, &no_core);
    std::signal(SIGABRT, SIG_DFL);
    {
      const CrashMark mark(file);
      if (how == "abort") std::abort();
      if (how == "from another process") raise(SIGSTOP);
    }
    std::abort();
  }
  int status = 0;
  waitpid(child, &status, WUNTRACED);
  if (WIFSTOPPED(status)) {
    kill(child, SIGABRT);
    kill(child, SIGCONT);
    waitpid(child, &status, 0);
  }
  CHECK((WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT));
  CHECK(CrashMark::count(file) == (how == "abort" ? 1 : 0));
}

}  // namespace
}  // namespace pitwall

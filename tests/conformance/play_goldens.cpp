// Usage: play_goldens [scalar|baseline|best [THREADS]] < FILE
// Plays what bake_goldens wrote, and prints the lines that recorded.txt should hold.
#include <cstdio>
#include <cstdlib>

#include "server/conformance/golden.hpp"
#ifdef PITWALL_THREAD_POOL
#include "server/base/thread_pool.hpp"
#endif
#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

int refuse(const pitwall::Error& error) {
  std::fprintf(stderr, "play_goldens: %s\n", error.message().c_str());
  return 2;
}

}  // namespace

int main(int argc, char** argv) {
  using namespace pitwall;
  const std::string_view solver = argc > 1 ? argv[1] : "best";
  const Simd simd = solver == "scalar" ? Simd::scalar
                    : solver == "best" ? Simd::best
                                       : Simd::baseline;
#ifdef PITWALL_THREAD_POOL
  ThreadPool pool(argc > 2 ? std::strtoul(argv[2], nullptr, 10) : 1);
  const Workers workers = pool.workers();
#else
  const Workers workers;
#endif
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  _setmode(_fileno(stdout), _O_BINARY);
#endif
  std::printf("# %s\n", std::string(simd_name(simd)).c_str());
  for (std::uint32_t size = 0; std::fread(&size, sizeof size, 1, stdin) == 1;) {
    Bytes baked(size);
    baked.resize(std::fread(baked.data(), 1, size, stdin));
    const Result<Golden> golden = unbake_golden(baked);
    if (!golden) return refuse(golden.error());
    const auto lines = play_golden(*golden, simd, workers);
    if (!lines) return refuse(lines.error());
    for (const std::string& line : *lines) std::puts(line.c_str());
  }
  return 0;
}

// Usage: bake_goldens quick|current|all > FILE
// Writes the goldens for play_goldens: each one's size, then its baked bytes.
#include <cstdio>

#include "server/conformance/catalogue.hpp"

int main(int argc, char** argv) {
  using namespace pitwall;
  const std::string_view set = argc > 1 ? argv[1] : "all";
  const auto goldens = load_goldens(set == "quick"     ? GoldenSet::quick
                                    : set == "current" ? GoldenSet::current
                                                       : GoldenSet::all);
  if (!goldens) {
    std::fprintf(stderr, "bake_goldens: %s\n", goldens.error().message().c_str());
    return 2;
  }
  for (const Golden& golden : *goldens) {
    const Bytes baked = bake_golden(golden);
    const auto size = static_cast<std::uint32_t>(baked.size());
    std::fwrite(&size, sizeof size, 1, stdout);
    std::fwrite(baked.data(), 1, size, stdout);
  }
  return std::fflush(stdout) == 0 && std::ferror(stdout) == 0 ? 0 : 2;
}

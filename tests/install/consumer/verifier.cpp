// Verifies a replay from stdin, in a program that does geometry of its own.
#include <iostream>
#include <iterator>
#include <pitwall/client/verifier.hpp>

int main() {
  using namespace pitwall;
  const Bytes file(std::istreambuf_iterator<char>(std::cin), {});
  Verifier verifier(file, {.any_signer = true});
  std::optional<Verification> result;
  Pose camera;
  while (!(result = verifier.advance())) {
    if (verifier.race() == nullptr) continue;
    camera = verifier.race()->world().car(0).pose * inverse(camera);
    camera.rotation = normalized(camera.rotation);
  }
  std::cout << verdict_name(result->verdict) << ' ' << result->reason << '\n'
            << length(normalized(camera * Vec3{})) << '\n';
  return result->verdict == Verdict::holds ? 0 : 1;
}

#include <iostream>
#include <pitwall/sim/constants.hpp>

int main() {
  for (const auto& constant : pitwall::pinned_constants(pitwall::current_physics_version)) {
    std::cout << constant.name << " = " << constant.value << '\n';
  }
}

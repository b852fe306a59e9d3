#pragma once

#include <cstdint>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

namespace pitwall {

/// While it lives, arithmetic rounds to nearest and keeps denormals, whatever the host program set.
/// Every public function of the simulation that computes opens with one.
class StandardFloatMode {
 public:
  StandardFloatMode() : host_mode_(read()) { write(standard); }
  ~StandardFloatMode() { write(host_mode_); }
  StandardFloatMode(const StandardFloatMode&) = delete;
  StandardFloatMode& operator=(const StandardFloatMode&) = delete;

 private:
#if defined(__x86_64__)
  static constexpr std::uint64_t standard = 0x1f80;
  static std::uint64_t read() { return _mm_getcsr(); }
  static void write(std::uint64_t mode) {
    const auto word = static_cast<std::uint32_t>(mode);
    asm volatile("ldmxcsr %0" : : "m"(word) : "memory");
  }
#elif defined(__aarch64__)
  static constexpr std::uint64_t standard = 0;
  static std::uint64_t read() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void write(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
  // WebAssembly has one mode only.
  static constexpr std::uint64_t standard = 0;
  static std::uint64_t read() { return standard; }
  static void write(std::uint64_t /*mode*/) {}
#endif
  std::uint64_t host_mode_;
};

}  // namespace pitwall

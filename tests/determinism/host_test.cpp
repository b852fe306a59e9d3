// What a host program does around a world changes none of its bits.
#include <cfenv>
#include <thread>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

#include "server/base/thread_pool.hpp"
#include "tests/determinism/brawl.hpp"

namespace pitwall::samples {
namespace {

/// Another rounding, and denormals flushed to zero, as games and audio libraries set them.
class OddFloatMode {
 public:
  explicit OddFloatMode(int rounding) {
    std::fegetenv(&before_);
    std::fesetround(rounding);
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    asm volatile("msr fpcr, %0" : : "r"(mode | 1 << 24));
#endif
  }
  ~OddFloatMode() { std::fesetenv(&before_); }
  OddFloatMode(const OddFloatMode&) = delete;
  OddFloatMode& operator=(const OddFloatMode&) = delete;

  static bool flushes_denormals() {
    const volatile float least = std::numeric_limits<float>::min();
    return least / 2 == 0;
  }

 private:
  std::fenv_t before_{};
};

TEST_CASE("The host's rounding and denormal modes change no bit, on any thread, and are kept") {
  const Golden golden = golden_named(GENERATE("obstacles-policy-1", "ragdoll", "weapons", "zones"));
  const auto standard = must(play_golden(golden, Simd::best));
  for (const int rounding : {FE_UPWARD, FE_TOWARDZERO}) {
    const OddFloatMode mode(rounding);
    ThreadPool inheriting(2);
    CHECK(must(play_golden(golden, Simd::best, inheriting.workers())) == standard);
    CHECK(std::fegetround() == rounding);
    CHECK(OddFloatMode::flushes_denormals());
  }
}

TEST_CASE("A race that is built, played by bots and restored in another float mode is the same") {
  const RaceSetup setup = brawl_setup(1);
  const auto play = [&] {
    Race race = must(Race::create(setup));
    while (race.frame() < 330) {
      race.step(golden_inputs(race, setup));
      if (race.frame() % 50 == 0) REQUIRE_FALSE(race.restore(race.snapshot()));
    }
    return std::pair(race.hash(), race.standings());
  };
  const auto standard = play();
  const OddFloatMode mode(FE_DOWNWARD);
  CHECK(play() == standard);
}

TEST_CASE("Two worlds of different policies, stepped in turn, each match their solo run") {
  const std::array scenes{golden_scene("obstacles-policy-0"), golden_scene("obstacles-policy-1")};
  std::array<std::vector<std::uint64_t>, 2> solo;
  for (std::size_t i = 0; i < 2; ++i) {
    for (Lab lab = must(Lab::create(scenes[i])); lab.frame() < scenes[i].frames; lab.step()) {
      solo[i].push_back(lab.hash());
    }
  }
  REQUIRE(solo[0].back() != solo[1].back());

  std::array labs{must(Lab::create(scenes[0])), must(Lab::create(scenes[1]))};
  for (std::size_t frame = 0; frame < solo[0].size(); ++frame) {
    for (std::size_t i = 0; i < 2; ++i) {
      REQUIRE(labs[i].hash() == solo[i][frame]);
      labs[i].step();
    }
  }
}

TEST_CASE("A brawl gives the same bits on threads, and with its jobs run backwards") {
  ThreadPool pool(3);
  int calls = 0;
  const Workers backwards{5, [&](const auto& job) {
                            ++calls;
                            for (std::size_t i = 5; i-- > 0;) job(i);
                          }};
  const RaceSetup setup = brawl_setup(2);
  std::array races{must(Race::create(setup)), must(Race::create(setup)), must(Race::create(setup))};
  races[1].set_workers(pool.workers());
  races[2].set_workers(backwards);
  while (races[0].frame() < 330) {
    for (Race& race : races) race.step(brawl_inputs(race, 2));
    REQUIRE(races[1].hash() == races[0].hash());
    REQUIRE(races[2].hash() == races[0].hash());
  }
  CHECK(calls > 0);
}

}  // namespace
}  // namespace pitwall::samples

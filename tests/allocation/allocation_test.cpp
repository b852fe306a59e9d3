#include <atomic>
#include <cstdlib>
#include <new>

#include <catch2/catch.hpp>

#include "pitwall/client/bot_policy.hpp"
#include "server/content/content.hpp"

namespace {

std::atomic<std::size_t> allocations = 0;

void* counted(std::size_t size, std::size_t alignment) {
  ++allocations;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, size) != 0) throw std::bad_alloc();
  return memory;
}

}  // namespace

void* operator new(std::size_t size) { return counted(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, std::align_val_t alignment) {
  return counted(size, static_cast<std::size_t>(alignment));
}
// A sanitizer's own version of this would not call the one above, and `free` would then mismatch.
void* operator new(std::size_t size, const std::nothrow_t&) noexcept {
  ++allocations;
  return std::malloc(size);
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }

namespace pitwall {
namespace {

/// How many of the race's frames allocate, in their step or their hash.
int frames_that_allocate(Race& race) {
  int frames = 0;
  while (!race.over()) {
    std::vector<Input> inputs;
    for (std::uint8_t seat = 0; seat < 8; ++seat) {
      for (const Input& input : bot_inputs(race, seat, 1)) inputs.push_back(input);
    }
    const std::size_t before = allocations;
    race.step(inputs);
    std::ignore = race.hash();
    frames += allocations == before ? 0 : 1;
  }
  return frames;
}

TEST_CASE("No step allocates, even in a first race") {
  const std::string track = GENERATE(as<std::string>{}, "oval", "urban", "jungle", "snowy", "zones",
                                     PITWALL_SOURCE_DIR "/examples/detour.track.json",
                                     PITWALL_SOURCE_DIR "/tests/scenes/inputs/hills.track.json");
  RaceSetup setup{.track = track == "zones" ? *load_scene(track)->track : *load_track(track),
                  .seed = 1,
                  .rules = *load_rules("open")};
  for (int seat = 0; seat < 8; ++seat) {
    setup.cars.push_back(*load_car(std::array{"heavy", "control", "speed"}[seat % 3]));
  }
  const std::size_t before = allocations;
  Race race = *Race::create(setup);
  REQUIRE(allocations > before);
  CHECK(frames_that_allocate(race) == 0);
}

TEST_CASE("No step of tuned cars allocates") {
  RaceSetup setup{.track = *load_track("oval"), .seed = 1};
  for (int seat = 0; seat < 8; ++seat) {
    setup.cars.push_back(
        *load_car(seat % 2 == 0 ? "kit" : PITWALL_SOURCE_DIR "/examples/tuned.car.json"));
  }
  Race race = *Race::create(setup);
  CHECK(frames_that_allocate(race) == 0);
}

}  // namespace
}  // namespace pitwall

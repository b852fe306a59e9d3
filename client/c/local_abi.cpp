#include "client/c/convert.hpp"
#include "client/c/listing.hpp"
#include "client/c/scene.hpp"
#include "client/local_race.hpp"
#include "pitwall/c/local.h"
#include "protocol/match_content.hpp"

using namespace pitwall;
using namespace pitwall::abi;

static_assert(PITWALL_MAX_STEP_INPUTS == LocalRace::max_inputs_per_step);

struct PitwallLocal {
  std::uint32_t fail(const Error& error) {
    problem = error.message();
    return 0;
  }

  /// After a step or a restore.
  std::uint32_t moved(const MaybeError& error) {
    if (error) return fail(*error);
    replay.clear();
    return 1;
  }

  LocalSetup setup;
  std::optional<LocalRace> local;
  std::optional<pitwall::abi::Scene> scene;
  PitwallRace race;
  /// Kept, since a caller asks for its size first.
  Bytes replay;
  std::string problem;
};

namespace {

bool has_started(const PitwallLocal* local) { return local != nullptr && local->local; }

/// False, with the problem set, unless the race is at that stage.
bool require_started(PitwallLocal* local, bool started) {
  if (local == nullptr) return false;
  if (has_started(local) == started) return true;
  local->fail({"", started ? "the race has not started" : "the race has started already"});
  return false;
}

bool fits_content(PitwallLocal* local, std::string field, ByteView bytes) {
  if (bytes.size() <= max_content_bytes) return true;
  local->fail({std::move(field), "is more than " + std::to_string(max_content_bytes) + " bytes"});
  return false;
}

/// A value that a byte cannot hold stays out of range.
std::uint8_t saturated_byte(std::int32_t value) {
  return value < 0 || value > UINT8_MAX ? UINT8_MAX : static_cast<std::uint8_t>(value);
}

}  // namespace

PitwallLocal* pitwall_local_new() { return new PitwallLocal; }

void pitwall_local_free(PitwallLocal* local) { delete local; }

uint32_t pitwall_local_set(PitwallLocal* local, int32_t option, const uint8_t* bytes,
                           uint32_t size) {
  constexpr std::array fields{"track", "rules", "grid"};
  if (!require_started(local, false)) return 0;
  if (option < 0 || option >= std::ssize(fields)) return local->fail({"option", "is unknown"});
  const ByteView given = view_of(bytes, size);
  if (!fits_content(local, fields[static_cast<std::size_t>(option)], given)) return 0;
  Bytes copy(given.begin(), given.end());
  if (option == PITWALL_LOCAL_TRACK) {
    local->setup.track = Content(std::move(copy));
  } else if (option == PITWALL_LOCAL_RULES) {
    local->setup.rules = Content(std::move(copy));
  } else {
    local->setup.grid = std::move(copy);
  }
  return 1;
}

uint32_t pitwall_local_add_car(PitwallLocal* local, const uint8_t* baked, uint32_t size,
                               int32_t driver) {
  if (!require_started(local, false)) return 0;
  std::vector<LocalSetup::Seat>& seats = local->setup.seats;
  const std::string seat = "[" + std::to_string(seats.size()) + "]";
  if (seats.size() == max_race_seats) {
    return local->fail({"cars", "a race has at most " + std::to_string(max_race_seats)});
  }
  // In the order of `PitwallDriver`.
  constexpr std::array drivers{Driver::idle, Driver::expert, Driver::random, Driver::novice,
                               Driver::amateur};
  if (driver < 0 || driver >= std::ssize(drivers)) {
    return local->fail({"drivers" + seat, "is unknown"});
  }
  const ByteView given = view_of(baked, size);
  if (!fits_content(local, "cars" + seat, given)) return 0;
  seats.push_back(
      {Content(Bytes(given.begin(), given.end())), drivers[static_cast<std::size_t>(driver)]});
  return 1;
}

uint32_t pitwall_local_start(PitwallLocal* local, const PitwallLocalSetup* setup, uint32_t size) {
  if (!require_started(local, false)) return 0;
  const auto given = read_struct<PitwallLocalSetup>(setup, size);
  local->setup.seed = given.seed;
  local->setup.laps = given.laps;
  local->setup.rounds = given.rounds;
  Result<LocalRace> created = LocalRace::create(local->setup);
  if (!created) return local->fail(created.error());
  const LocalRace& made = local->local.emplace(*std::move(created));
  local->race = {&local->scene.emplace(made.match(), made.setup(), made.race()), &made.race()};
  return 1;
}

const char* pitwall_local_problem(const PitwallLocal* local) {
  return local != nullptr ? local->problem.c_str() : "";
}

const PitwallRace* pitwall_local_race(const PitwallLocal* local) {
  return has_started(local) ? &local->race : nullptr;
}

uint32_t pitwall_local_step(PitwallLocal* local, const PitwallInput* inputs, uint32_t size,
                            uint32_t count) {
  if (!require_started(local, true)) return 0;
  // One past the limit is enough to be refused.
  std::vector<Input> given(inputs == nullptr ? 0 : std::min(count, PITWALL_MAX_STEP_INPUTS + 1U));
  for (std::size_t i = 0; i < given.size(); ++i) {
    const auto input =
        read_struct<PitwallInput>(reinterpret_cast<const std::uint8_t*>(inputs) + i * size, size);
    given[i] = {saturated_byte(input.seat), static_cast<Action>(saturated_byte(input.action)),
                static_cast<Skill>(saturated_byte(input.skill))};
  }
  return local->moved(local->local->step(given));
}

uint32_t pitwall_local_inputs(const PitwallLocal* local, PitwallInput* out, uint32_t size,
                              uint32_t capacity) {
  if (!has_started(local)) return 0;
  const std::span<const AppliedInput> last = local->local->last_inputs();
  Listing inputs(out, size, capacity);
  for (std::size_t i = 0; i < last.size(); ++i) {
    inputs.add(to_c(last[i], local->local->race().effects()[i]));
  }
  return inputs.count();
}

uint32_t pitwall_local_events(const PitwallLocal* local, PitwallEvent* out, uint32_t size,
                              uint32_t capacity) {
  if (!has_started(local)) return 0;
  const Race& race = local->local->race();
  return list_each(race.events(), out, size, capacity, [&](const RaceEvent& event) {
    return to_c(race.frame() - 1, event, PITWALL_CONFIRMED);
  });
}

uint32_t pitwall_local_results(const PitwallLocal* local, PitwallResult* out, uint32_t size,
                               uint32_t capacity) {
  if (!has_started(local)) return 0;
  return list_each(local->local->race().standings(), out, size, capacity, result_of);
}

uint32_t pitwall_local_save(PitwallLocal* local, uint8_t* out, uint32_t capacity) {
  return require_started(local, true) ? copy_bytes(local->local->save(), out, capacity) : 0;
}

uint32_t pitwall_local_restore(PitwallLocal* local, const uint8_t* saved, uint32_t size) {
  if (!require_started(local, true)) return 0;
  return local->moved(local->local->restore(view_of(saved, size)));
}

uint32_t pitwall_local_replay(PitwallLocal* local, uint8_t* out, uint32_t capacity) {
  if (!require_started(local, true)) return 0;
  if (local->replay.empty()) {
    Result<Bytes> replay = local->local->replay();
    if (!replay) return local->fail(replay.error());
    local->replay = *std::move(replay);
  }
  return copy_bytes(local->replay, out, capacity);
}

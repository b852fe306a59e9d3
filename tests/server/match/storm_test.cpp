// Whole matches through every fault at once. `./dev stress netsim` runs a thousand.
#include <cstdlib>
#include <iostream>

#include "tests/server/match/simulator.hpp"

namespace pitwall::netsim {
namespace {

/// Presses and faults stop this early, so that each press has time to act before the race ends.
constexpr std::uint32_t storm_frames = 480;

struct StormTotals {
  std::uint64_t frames = 0;
  std::uint64_t presses = 0;
  std::uint64_t late = 0;
  std::uint64_t cuts = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t rollbacks = 0;
  std::uint64_t lies = 0;
};

class Storm {
 public:
  Storm(std::uint64_t seed, StormTotals& totals) : sim_(plan(seed), seed), totals_(totals) {
    // A server that is idle, or one whose disk and simulation are all but too slow.
    if (seed % 2 == 0) {
      sim_.back_end.write_time = sim_.dice.up_to(std::chrono::milliseconds(250));
      sim_.back_end.batch_time = sim_.dice.up_to(std::chrono::milliseconds(400));
    }
    const std::array modes{Mode::predict, Mode::confirm, Mode::light};
    for (std::uint8_t seat = 0; seat < liar_seat; ++seat) {
      sim_.add(seat, modes[seat], weather(), sim_.dice.chance(0.8)).play = [this](Host& host) {
        play(host);
      };
    }
    sim_.add(liar_seat, Mode::light, weather(), false).play = [this](Host& host) { lie(host); };
  }

  void run() {
    sim_.run_to(sim_.dice.below(storm_frames));
    sim_.add(std::nullopt, sim_.dice.chance(0.5) ? Mode::predict : Mode::confirm, weather()).play =
        [this](Host& host) { suffer(host); };
    sim_.run_to_end();
    totals_.frames += sim_.frame();
    REQUIRE(sim_.stalled_frames == 0);
    const Verification verification =
        verify_replay(encode_replay(sim_.records), {.any_signer = true});
    REQUIRE(verification.verdict == Verdict::holds);
    for (const MatchEvent& event : sim_.events) {
      if (event.kind == MatchEvent::Kind::desync || event.kind == MatchEvent::Kind::expelled)
        REQUIRE(event.seat == liar_seat);
    }
    for (const Host& host : sim_.hosts) {
      if (host.seat != liar_seat) check(host);
    }
  }

 private:
  static constexpr std::uint8_t liar_seat = 3;

  static MatchPlan plan(std::uint64_t seed) {
    MatchPlan made = rig::sprint_plan({.seats = 4, .rounds = 3, .seed = seed});
    made.spectator_delay = std::chrono::seconds(seed % 3);
    return made;
  }

  Weather weather() {
    const Duration most = sim_.dice.chance(0.3) ? std::chrono::milliseconds(300)
                                                : sim_.dice.up_to(std::chrono::milliseconds(300));
    const Duration jitter = sim_.dice.up_to(most / 2);
    return {most - jitter, jitter, sim_.dice.chance(0.5) ? 0.1 : 0.1 * sim_.dice.fraction(), 0.05,
            0.01};
  }

  void suffer(Host& host) {
    Dice& dice = sim_.dice;
    if (sim_.frame() > storm_frames) return;
    if (dice.chance(0.002) && !host.line->cut) {
      sim_.cut(host, dice.up_to(std::chrono::seconds(3)), dice.chance(0.5));
      ++totals_.cuts;
    }
    if (dice.chance(0.002)) host.udp_up_blocked = !host.udp_up_blocked;
    if (dice.chance(0.002)) host.udp_down_blocked = !host.udp_down_blocked;
    // A router forgets its mapping.
    if (dice.chance(0.002)) ++host.route.port;
  }

  void play(Host& host) {
    suffer(host);
    // A client that has not raced yet takes no input.
    if (host.client.frame() == 0 || sim_.frame() > storm_frames || !sim_.dice.chance(0.06)) return;
    const auto skill = static_cast<Skill>(sim_.dice.below(skill_names.size()));
    const Action action = sim_.dice.chance(0.7) ? Action::press : Action::release;
    action == Action::press ? host.client.press(skill) : host.client.release(skill);
    asked_[*host.seat].push_back({*host.seat, action, skill});
  }

  void lie(Host& host) {
    Dice& dice = sim_.dice;
    if (host.client.phase() != Client::Phase::racing || !dice.chance(0.1)) return;
    Inputs lies{.before_frame = dice.below(UINT32_MAX),
                .seat = static_cast<std::uint8_t>(dice.below(4)),
                .frames_received = dice.below(2000)};
    for (std::uint32_t count = dice.below(dice.chance(0.05) ? 800 : 4); count > 0; --count) {
      lies.inputs.push_back({next_lie_++, sim_.frame() + dice.below(700) - 50});
    }
    lies.hashes = {{host.client.frame() / 10 * 10 - 1, 1}};
    lies.ping = {dice.below(UINT32_MAX), dice.below(UINT32_MAX), dice.below(UINT32_MAX)};
    // What it claims to have it is not sent again, so its own client would fail.
    if (sim_.frame() < storm_frames) lies.frames_received = 0;
    sim_.forge(host, dice.chance(0.01) ? Message(Frames{}) : Message(lies));
    ++totals_.lies;
  }

  void check(const Host& host) {
    const Client& client = host.client;
    INFO("seat " << int{host.seat.value_or(255)} << ": " << client.error().message()
                 << client.rejection().detail);
    REQUIRE(client.phase() == Client::Phase::ended);
    REQUIRE(client.stats().desyncs == 0);
    if (client.race() != nullptr) REQUIRE(client.race()->hash() == sim_.match.end().hash);
    totals_.snapshots += client.stats().snapshots;
    totals_.rollbacks += client.stats().rollbacks;
    if (!host.seat) return;
    std::vector<Input> applied;
    for (const RecordedInput& input : rig::inputs_in(sim_.records)) {
      if (input.input.seat != host.seat) continue;
      applied.push_back(input.input);
      totals_.late += input.frame != input.asked_frame ? 1 : 0;
    }
    REQUIRE(applied == asked_[*host.seat]);
    totals_.presses += applied.size();
  }

  Simulator sim_;
  StormTotals& totals_;
  std::array<std::vector<Input>, liar_seat> asked_;
  std::uint32_t next_lie_ = 0;
};

StormTotals run_storms(std::uint64_t first_seed, std::uint64_t count) {
  StormTotals totals;
  for (std::uint64_t seed = first_seed; seed < first_seed + count; ++seed) {
    INFO("seed " << seed);
    Storm(seed, totals).run();
  }
  return totals;
}

std::uint64_t number_from_environment(const char* name) {
  const char* text = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  return text != nullptr ? std::stoull(text) : 1;
}

TEST_CASE(
    "Through delay and loss and cuts and lies no press is lost or doubled and nobody desyncs") {
  const StormTotals totals = run_storms(1, 4);
  CHECK(totals.presses > 100);
  CHECK(totals.cuts > 0);
  CHECK(totals.snapshots > 0);
  CHECK(totals.rollbacks > 0);
}

TEST_CASE("Many matches in the network simulator", "[.netsim]") {
  const std::uint64_t count = number_from_environment("NETSIM_MATCHES");
  const StormTotals totals = run_storms(number_from_environment("NETSIM_SEED"), count);
  std::cout << count << " matches, " << totals.frames << " frames, " << totals.presses
            << " inputs (" << totals.late << " late), " << totals.cuts << " cuts, "
            << totals.snapshots << " snapshots, " << totals.rollbacks << " rollbacks, "
            << totals.lies << " lies\n";
}

}  // namespace
}  // namespace pitwall::netsim

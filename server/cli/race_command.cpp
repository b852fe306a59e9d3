#include <algorithm>

#include <fmt/core.h>

#include "protocol/replay_recorder.hpp"
#include "server/base/files.hpp"
#include "server/cli/race_flags.hpp"
#include "server/cli/results.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/dispute/wording.hpp"
#include "server/storage/keys.hpp"
#include "server/storage/reports.hpp"

namespace pitwall::cli {
namespace {

class RaceCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Run one race between bots, offline, as fast as it can
The drivers novice, amateur and expert are bots, and bot is the expert. idle presses nothing,
and random presses or releases about twice a second.

With --json: frames, hash, rules, rules_sha256, results and events.

    pitwall race --track urban --cars heavy,control,speed --record race.pwr
    pitwall race --track circuit --rules classic --cars kit,kit,kit)");
    flags.text("--track", "TRACK", track_, "A built-in track or a file").required();
    flags
        .text("--cars", "CAR,CAR,...", cars_,
              "A built-in car or a file for each of 1 to 8 seats, which count from 0")
        .required();
    rules_.declare(flags);
    flags.text("--grid", "SEAT,SEAT,...", grid_, "The seats, from the front slot back [drawn]");
    flags.text(
        "--drivers", "DRIVER,DRIVER,...", drivers_,
        "For each seat, or one for all: novice, amateur, expert (or bot), idle or random [bot]");
    flags.number("--seed", seed_, 0, UINT64_MAX, "Draws the grid and the bots' play [1]");
    flags.number("--laps", laps_, 1, 99, "How many laps; an open track takes only 1 [1]");
    flags.number("--rounds", rounds_, 1, 5, "How many rounds, with points for each [1]");
    flags.toggle("--no-skills", no_skills_, "The same as --drivers idle");
    flags.text("--record", "FILE", record_, "Write a replay, whose name usually ends in .pwr");
    flags.text("--signing-key", "FILE", key_file_, "Sign the replay with this key");
  }

  Exit run(Console& console) override {
    if (key_file_ && !record_) throw Failure("--signing-key goes with --record");
    if (no_skills_ && drivers_) throw Failure("give --no-skills or --drivers, not both");
    check_output("--record", record_, ".pwr", {track_, rules_.name(), key_file_.value_or("")});
    check_output("--record", record_, ".pwr", split_car_list(cars_));
    std::optional<SigningKey> key;
    if (key_file_) key = or_fail(load_signing_key(*key_file_));
    const RaceSetup setup = load_setup(console);
    const std::vector<Driver> drivers = parse_drivers(
        drivers_.value_or(no_skills_ ? "idle" : "bot"), setup.cars.size(), "--cars lists");
    Race race = start(setup);
    std::optional<ReplayRecorder> recorder;
    if (record_) recorder.emplace(setup);
    const std::vector<SeatSetup> seats = offline_seats(setup);
    SeatTracker tracker(seats);
    JsonArray events;
    OfflineDrivers players(drivers, seed_);
    while (!race.over()) {
      const std::vector<Input> inputs = players.inputs(race);
      race.step(inputs);
      tracker.observe(race);
      for (const RaceEvent& event : race.events()) {
        events.add(
            event_json(event, setup.cars[event.seat], JsonObject().add("frame", race.frame() - 1)));
      }
      if (recorder) recorder->record_frame(race, inputs);
    }
    if (recorder) {
      recorder->finish(race);
      or_fail(write_file(*record_, encode_replay(recorder->take_records(), key)));
    }

    const std::vector<Standing> standings = race.standings();
    const std::vector<std::string> names = car_names(setup);
    console.report(
        JsonObject()
            .add("frames", race.frame())
            .add("hash", hash_to_hex(race.hash()))
            .add("rules", setup.rules.name)
            .add("rules_sha256", to_hex(bake_rules(setup.rules).ref().id))
            .add("results", match_results_json(standings, names, seats, tracker.results(race)))
            .add("events", events),
        fmt::format("{}\n{} frames, hash {}", results_table(standings, names, seats), race.frame(),
                    hash_to_hex(race.hash())));
    return Exit::done;
  }

 private:
  RaceSetup load_setup(Console& console) const {
    Warnings warnings;
    RaceSetup setup{.track = or_fail(load_track(track_, {}, &warnings)),
                    .seed = seed_,
                    .laps = laps_,
                    .rounds = rounds_,
                    .rules = rules_.load(console)};
    if (grid_) setup.grid = parse_grid(*grid_);
    for (const std::string& name : split_car_list(cars_)) {
      setup.cars.push_back(load_legal_car(name, setup.rules, warnings));
    }
    console.warn(warnings);
    return setup;
  }

  [[nodiscard]] Race start(const RaceSetup& setup) const {
    Result<Race> race = Race::create(setup);
    if (race) return *std::move(race);
    if (const std::optional<Error> in_rules = error_below("rules", race.error())) {
      throw Failure(rules_.name() + ": " + in_rules->message());
    }
    // The setup's fields are this command's flags.
    const std::optional<Error> in_track = error_below("track", race.error());
    throw Failure(in_track ? track_ + ": " + in_track->message() : "--" + race.error().message());
  }

  std::string track_;
  std::string cars_;
  RulesFlag rules_;
  std::optional<std::string> grid_;
  std::optional<std::string> drivers_;
  std::uint64_t seed_ = 1;
  std::uint32_t laps_ = 1;
  std::uint32_t rounds_ = 1;
  bool no_skills_ = false;
  std::optional<std::string> record_;
  std::optional<std::string> key_file_;
};

}  // namespace

std::unique_ptr<Command> make_race_command() { return std::make_unique<RaceCommand>(); }

}  // namespace pitwall::cli

#include <algorithm>

#include "server/base/files.hpp"
#include "server/base/thread_pool.hpp"
#include "server/cli/race_flags.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/comparison.hpp"

namespace pitwall::cli {
namespace {

class CompareCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Drive two cars from many starts, and compare their times and mishaps
Each car runs alone and with no skills, to the line or to its first mishap. Neither is called
faster if the 95% confidence interval of the difference holds zero. To watch start N, record
`pitwall race --cars CAR --seed N --no-skills` with the same track, rules and laps.

With --json: track, rules, laps, lap_length, starts, difference_s (B's time less A's) and cars.
Each car has car, finishes, finish_rate, time_s, mishaps (as for check), runs (seed, and time_s
or mishap) and speeds_mps (the mean in each of 200 equal stretches). difference_s and time_s
have count, least, mean, most, the standard deviation and the margin of the mean at 95%.

    pitwall compare control speed --track oval --svg compare.svg)");
    flags.text("a", "A", cars_[0], "A built-in car or a file").required();
    flags.text("b", "B", cars_[1], "The car to compare it with").required();
    flags.text("--track", "TRACK", track_, "A built-in track or a file").required();
    rules_.declare(flags);
    flags.number("--starts", starts_, 1, 1000, "Starts for each car, with the seeds from 1 [20]");
    flags.number("--laps", laps_, 1, 99, "How many laps [1]");
    flags.number("--threads", threads_, 1, 256,
                 "Threads that share the starts [one for each core]");
    flags.text("--svg", "FILE", svg_, "Also plot the speeds, the mishaps and the times");
  }

  Exit run(Console& console) override {
    check_output("--svg", svg_, ".svg", {cars_[0], cars_[1], track_, rules_.name()});
    Warnings warnings;
    const RaceSetup race{.track = or_fail(load_track(track_, {}, &warnings)),
                         .laps = laps_,
                         .rules = rules_.load(console)};
    const std::array cars{load_legal_car(cars_[0], race.rules, warnings),
                          load_legal_car(cars_[1], race.rules, warnings)};
    for (std::size_t i = 0; i < cars.size(); ++i) {
      for (const Error& warning : car_warnings(cars[i])) {
        warnings.push_back(in_file(cars_[i], warning));
      }
    }
    console.warn(warnings);

    ThreadPool pool(std::min(threads_, 2 * starts_));
    // Two set-ups of one car often share its name, so they go by what the user typed.
    const Comparison comparison = Comparison::run(race, cars, cars_, starts_, pool.workers());
    const std::vector<TestDrive>& drives = comparison.set_ups[0].drives;
    if (starts_ > 1 && drives[0].start.position == drives[1].start.position) {
      console.warn(Warnings{
          {track_,
           "its grid puts a car in the same place at every start, so all its runs are alike"}});
    }
    console.report(comparison.json(), comparison.table());
    if (svg_) or_fail(write_file(*svg_, comparison.svg()));
    return Exit::done;
  }

 private:
  std::array<std::string, 2> cars_;
  std::string track_;
  RulesFlag rules_;
  std::size_t starts_ = 20;
  std::uint32_t laps_ = 1;
  std::size_t threads_ = default_threads();
  std::optional<std::string> svg_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace pitwall::cli

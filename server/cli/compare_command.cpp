#include <algorithm>
#include <thread>

#include "server/base/files.hpp"
#include "server/base/thread_pool.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/comparison.hpp"

namespace pitwall::cli {
namespace {

class CompareCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Drive two cars from many starts: their times, finishes, and where each leaves the "
           "course";
  }

  void declare(Flags& flags) override {
    flags.text("a", "A", cars_[0], "A built-in car or a file").required();
    flags.text("b", "B", cars_[1], "The car to compare it with").required();
    flags.text("--track", "TRACK", track_, "A built-in track or a file").required();
    rules_.declare(flags);
    flags.number("--starts", starts_, 1, 1000, "Seeded starts for each car [20]");
    flags.number("--laps", laps_, 1, UINT32_MAX, "How many laps [1]");
    flags.number("--threads", threads_, 1, 256,
                 "Threads that share the starts [one for each core]");
    flags.text("--svg", "FILE", svg_, "Also plot the speeds, the mishaps and the times");
  }

  Exit run(Console& console) override {
    spare_inputs("--svg", svg_, {cars_[0], cars_[1], track_, rules_.name()});
    spare_all_but_svg(svg_);
    Warnings warnings;
    const RaceSetup race{.track = or_fail(load_track(track_, {}, &warnings)),
                         .laps = laps_,
                         .rules = rules_.load(console)};
    const std::array cars{or_fail(load_car(cars_[0], {}, &warnings)),
                          or_fail(load_car(cars_[1], {}, &warnings))};
    for (std::size_t i = 0; i < cars.size(); ++i) {
      if (const MaybeError error = check_race_limits(cars[i], race.rules)) {
        throw Failure(cars_[i] + ": " + error->message());
      }
      for (const Error& warning : car_warnings(cars[i])) {
        warnings.push_back({cars_[i] + ": " + warning.field, warning.cause});
      }
    }
    console.warn(warnings);

    ThreadPool pool(std::min(threads_, 2 * starts_));
    // Two set-ups of one car often share its name, so they go by what the user typed.
    const Comparison comparison = Comparison::run(race, cars, cars_, starts_, pool.workers());
    const std::vector<Trial>& trials = comparison.set_ups[0].trials;
    if (starts_ > 1 && trials[0].start.position == trials[1].start.position) {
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
  std::size_t threads_ = std::thread::hardware_concurrency();
  std::optional<std::string> svg_;
};

}  // namespace

std::unique_ptr<Command> make_compare_command() { return std::make_unique<CompareCommand>(); }

}  // namespace pitwall::cli

#include "server/base/files.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/findings.hpp"

namespace pitwall::cli {
namespace {

class CheckCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Validate cars, tracks, rules, scenes and config, and warn of bad designs
A car must also fit the class of --rules. The cost of a car or a track is the solver's work in a
short race between bots, as a multiple of a built-in's; it is the same on every machine.

A drive is one lap, alone and with no skills, and is given up after four mishaps. The exit
status is 2 if a file has an error, 1 if a drive has a mishap, and 0 if there are only warnings.

With --json, a line for each file: file, kind, ok, warnings, error, rules, cost (multiple, of,
cars, frames, counters) and drives (car, track, starts, finishes, flips, turn_rounds,
mean_time_s, mishaps). A mishap has kind (fell, off_course, upturned, wrong_way, stuck, disabled
or out_of_time), lap, distance, route_point (null in lanes), position, count, seeds and the
first seed.

    pitwall check my.track.json --drive --svg my.svg)");
    flags.list("files", "FILE", files_, "Files or built-in names; a server's config ends in .toml")
        .required();
    rules_.declare(flags);
    flags.text("--svg", "FILE", svg_,
               "Draw the track from above, with its heights, zones and bodies, and any mishaps of "
               "--drive");
    flags.toggle("--drive", drive_,
                 "Drive the built-in cars on a track, or a car on the built-in tracks. A track "
                 "with lanes gets kit, and a car with an electric motor gets circuit");
    flags.list("--car", "CAR", cars_,
               "With --drive: drive this car on a track instead; may be repeated");
    flags.number("--starts", starts_, 1, 1000,
                 "With --drive: starts for each car. The seeds, from 1, draw its place across the "
                 "road and its heading [3]");
  }

  Exit run(Console& console) override {
    if (svg_ && files_.size() != 1) throw Failure("--svg: draws one track, so give one file");
    check_output("--svg", svg_, ".svg", files_);
    const DriveOrder order = drive_order(console);
    bool all_ok = true;
    DriveTally tally;
    for (const std::string& file : files_) {
      const Findings findings(file, order);
      findings.print(console);
      if (svg_ && findings.ok()) or_fail(write_file(*svg_, findings.svg()));
      all_ok = all_ok && findings.ok();
      tally += findings.tally();
    }
    if (tally.starts > 0) console.say("In all: " + tally.text());
    if (!all_ok) return Exit::unusable;
    return tally.finishes == tally.starts ? Exit::done : Exit::refused;
  }

 private:
  [[nodiscard]] DriveOrder drive_order(Console& console) const {
    if (!drive_ && (starts_ || !cars_.empty())) throw Failure("--car and --starts need --drive");
    DriveOrder order{.rules = rules_.load(console)};
    if (!drive_) return order;
    order.starts = starts_.value_or(3);
    order.has_default_cars = cars_.empty();
    for (const std::string& name : cars_.empty() ? game_car_names() : cars_) {
      order.cars.push_back(or_fail(load_car(name)));
    }
    return order;
  }

  std::vector<std::string> files_;
  RulesFlag rules_;
  std::optional<std::string> svg_;
  bool drive_ = false;
  std::vector<std::string> cars_;
  std::optional<std::uint32_t> starts_;
};

}  // namespace

std::unique_ptr<Command> make_check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace pitwall::cli

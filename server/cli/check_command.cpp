#include "server/base/files.hpp"
#include "server/cli/rules_flag.hpp"
#include "server/workshop/findings.hpp"

namespace pitwall::cli {
namespace {

class CheckCommand : public Command {
 public:
  [[nodiscard]] std::string summary() const override {
    return "Validate cars, tracks, rules, scenes and config, and warn of designs that race badly";
  }

  void declare(Flags& flags) override {
    flags.list("files", "FILE", files_, "Files or built-in names; config ends in .toml").required();
    rules_.declare(flags);
    flags.text("--svg", "FILE", svg_, "Draw the track from above, with any mishaps of --drive");
    flags.toggle("--drive", drive_,
                 "Drive the built-in cars on a track, or a car on the built-in tracks");
    flags.list("--car", "CAR", cars_, "With --drive: drive this car on a track instead");
    flags.number("--starts", starts_, 1, 1000, "With --drive: seeded starts for each car [3]");
  }

  Exit run(Console& console) override {
    if (svg_ && files_.size() != 1) throw Failure("--svg: draws one track, so give one file");
    spare_all_but_svg(svg_);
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

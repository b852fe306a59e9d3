#include <fmt/core.h>

#include "server/cli/replay_flags.hpp"
#include "server/dispute/replay_export.hpp"
#include "server/storage/replay_folder.hpp"

namespace pitwall::cli {
namespace {

class InspectCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Print what a replay holds as JSON, or its cars' telemetry as CSV
The JSON is what the file claims; only verify checks it. Of a damaged file it prints the sound
part, and exits with 1. A row of the CSV is the state before its frame runs.

    pitwall inspect race.pwr --csv --seat 0 --every 6 > race.csv)");
    subject_.declare(flags);
    flags.toggle("--csv", csv_, "Simulate it, and print a row for each car and frame");
    flags.number("--every", every_, 1, UINT32_MAX, "With --csv: only every Nth frame [1]");
  }

  Exit run(Console& console) override {
    if (csv_ && console.json()) throw Failure("give --csv or --json, not both");
    if (every_ && !csv_) throw Failure("--every goes with --csv");
    const Bytes file = or_fail(read_replay_file(subject_.path()));
    Replay replay = or_fail_at(subject_.path(), load_replay(file));
    const Selection selection{subject_.range(replay), subject_.seat(replay)};
    const std::string fault = replay.fault;
    if (csv_) {
      ReplayPlayer player = or_fail_at(subject_.path(), ReplayPlayer::create(std::move(replay)));
      print_telemetry(console, player, selection, every_.value_or(1));
    } else {
      console.emit(replay_json(replay, selection, file.size()));
    }
    if (fault.empty()) return Exit::done;
    console.note(fmt::format("pitwall: {}: read only in part: {}", subject_.path(), fault));
    return Exit::refused;
  }

 private:
  ReplayFlags subject_;
  bool csv_ = false;
  std::optional<std::uint32_t> every_;
};

}  // namespace

std::unique_ptr<Command> make_inspect_command() { return std::make_unique<InspectCommand>(); }

}  // namespace pitwall::cli

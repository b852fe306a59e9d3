#include <filesystem>

#include <fmt/core.h>

#include "server/base/files.hpp"
#include "server/cli/command.hpp"
#include "server/content/layout/import.hpp"
#include "server/content/readers.hpp"

namespace pitwall::cli {
namespace {

class ImportCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Make a track of pieces from a Mini4WD Online Track Editor layout
A layout is the bare text (Str2;100;100;0;0#Cor1;153;108;0;0#...), the script that the editor
serves as /load/CODE.js, JSON that holds the text, or a share link. Nothing is downloaded. A
layout has no order and no heights, so this works them out and prints what it assumed. A
layout's path also works wherever a track's does.

With --json: file, pieces, lanes, length, assumptions and warnings.

    pitwall import club.layout.txt club.track.json)");
    flags.text("layout", "LAYOUT", layout_, "A file that holds the layout, or its share link")
        .required();
    flags.text("file", "OUT.track.json", file_, "Where the track goes").required();
  }

  Exit run(Console& console) override {
    std::error_code unreadable;
    const bool is_pasted =
        !std::filesystem::exists(layout_, unreadable) &&
        (layout_.starts_with("http") || layout_.find_first_of("#;") != std::string::npos);
    const ImportedLayout imported = or_fail(import_layout(
        is_pasted ? layout_ : or_fail(read_text_file(layout_)), is_pasted ? "layout" : layout_));
    const TrackMeasures measures = measured(imported.track);
    check_output("OUT.track.json", file_, ".json", {layout_});
    or_fail(write_file(file_, imported.track));

    JsonArray assumptions;
    for (const std::string& assumption : imported.assumptions) {
      assumptions.add(assumption);
      console.say("assumed: " + assumption);
    }
    JsonArray warnings;
    for (const Error& doubt : imported.doubts) warnings.add(doubt.message());
    console.warn(imported.doubts);
    console.report(JsonObject()
                       .add("file", file_)
                       .add("pieces", imported.pieces)
                       .add("lanes", imported.lanes)
                       .add("length", measures.length)
                       .add("assumptions", assumptions)
                       .add("warnings", warnings),
                   fmt::format("{}: {} pieces in {} lanes, with a lap of {:.1f} m", file_,
                               imported.pieces, imported.lanes, measures.length));
    return Exit::done;
  }

 private:
  /// Nothing is written that would not load.
  [[nodiscard]] TrackMeasures measured(const std::string& text) const {
    try {
      return or_fail(measure_track(read_track(Field::parse({file_, text}, nullptr))));
    } catch (const Refusal& refusal) {
      throw Failure(refusal.error.message());
    }
  }

  std::string layout_;
  std::string file_;
};

}  // namespace

std::unique_ptr<Command> make_import_command() { return std::make_unique<ImportCommand>(); }

}  // namespace pitwall::cli

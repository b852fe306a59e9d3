#include <fmt/format.h>

#include "protocol/sha256.hpp"
#include "server/base/files.hpp"
#include "server/base/log.hpp"
#include "server/cli/replay_flags.hpp"
#include "server/cli/verdict.hpp"
#include "server/dispute/dispute.hpp"
#include "server/storage/replay_folder.hpp"
#include "server/storage/reports.hpp"

namespace pitwall::cli {
namespace {

/// Ids and names are strangers' text, and must not be able to add a line to the story.
std::string dispute_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += printable(line) + '\n';
  return text;
}

std::string dispute_table(TextTable rows) {
  for (auto& row : rows) {
    for (std::string& cell : row) cell = printable(cell);
  }
  return format_table(rows);
}

std::string dispute_words(const Dispute& dispute) {
  TextTable timeline{{"frame", "clock", "what happened"}};
  for (const Moment& moment : dispute.story.moments) {
    timeline.push_back({std::to_string(moment.time.frame),
                        clock_words(moment.time, dispute.replay.setup.rounds), moment.text});
  }
  std::string text = fmt::format(
      "{}\n{}\n{}\n{}:\n{}", printable(dispute.title()), dispute_lines(dispute.preamble()),
      dispute_lines(dispute.story.summary), dispute.timeline_title(),
      timeline.size() > 1 ? dispute_table(timeline) : "Nothing happened to this car.");
  if (!dispute.what_if) return text;
  return fmt::format("{}\n\n=== {} ===\n{}{}\n{}\n{}", text, Dispute::what_if_title,
                     dispute_lines(dispute.what_if->changes), dispute.what_if_outcome(),
                     dispute_table(dispute.what_if_table()), Dispute::what_if_caveat);
}

class DisputeCommand : public Command {
 public:
  void declare(Flags& flags) override {
    flags.describe(
        R"(Tell one player's race: each input and its effect, each hit, the finish
It verifies the replay first, and exits as verify does. The summary is always of the whole race.
In a what-if, every other input stays on its recorded frame, so it proves nothing.

With --json: the keys of verify, then seat, car, player_id, sha256, summary, finish, what_if,
and the lists inputs, hits, penalties, events and connection. Each item of a list has frame,
round, clock_s and text.

    pitwall dispute ID.pwr --player ada --key keys.txt --html ticket.html
    pitwall dispute ID.pwr --seat 0 --what-if move:boost@200:197)");
    subject_.declare(flags);
    trust_.declare(flags);
    flags.text("--html", "FILE", html_, "Also write the report as one page, with no script");
    flags.list("--what-if", "CHANGE", changes_,
               "Simulate again with add:boost@FRAME, remove:boost@FRAME, "
               "move:boost@FRAME:NEW_FRAME or on-time; any skill will do, and release-SKILL is its "
               "release; may be repeated");
  }

  Exit run(Console& console) override {
    if (!subject_.names_a_seat())
      throw Failure("give --seat or --player, to say whose race to tell");
    const std::string& path = subject_.path();
    for (const std::vector<std::string>& inputs :
         {std::vector{path}, trust_.keys(), trust_.receipts()}) {
      check_output("--html", html_, ".html", inputs);
    }
    std::vector<InputEdit> edits;
    edits.reserve(changes_.size());
    for (const std::string& change : changes_) edits.push_back(need_edit(parse_input_edit(change)));

    const Bytes file = or_fail(read_replay_file(path));
    Verification verification = verify_replay(file, trust_.load());
    const Exit status = exit_for(verification.verdict);
    if (status == Exit::refused || status == Exit::unusable) {
      console.report(
          verification_json(verification, JsonObject().add("file", path)),
          describe_verdict(path, verification) + "\nIt is no evidence, so no story is told.");
      return status;
    }
    ReplayPlayer player =
        or_fail_at(path, ReplayPlayer::create(or_fail_at(path, load_replay(file))));
    const Replay& replay = player.replay();
    const std::uint8_t seat = subject_.seat(replay).value();
    Dispute dispute{path, sha256(file), std::move(verification), replay,
                    tell_story(player, seat, subject_.range(replay))};
    if (!edits.empty()) {
      dispute.what_if =
          need_edit(simulate_what_if(replay, dispute.story.race_is_over, seat, edits));
    }
    if (html_) or_fail(write_file(*html_, dispute.html()));
    console.report(dispute.json(), dispute_words(dispute));
    return status;
  }

 private:
  template <class T>
  static T need_edit(Result<T> result) {
    if (!result) throw Failure("--what-if " + result.error().message());
    return *std::move(result);
  }

  ReplayFlags subject_;
  TrustFlags trust_;
  std::optional<std::string> html_;
  std::vector<std::string> changes_;
};

}  // namespace

std::unique_ptr<Command> make_dispute_command() { return std::make_unique<DisputeCommand>(); }

}  // namespace pitwall::cli

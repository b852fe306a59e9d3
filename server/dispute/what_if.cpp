#include "server/dispute/what_if.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "client/frame_steps.hpp"
#include "protocol/seat_tracker.hpp"
#include "server/base/numbers.hpp"
#include "server/base/spelling.hpp"
#include "server/dispute/wording.hpp"

namespace pitwall {
namespace {

constexpr const char* edit_forms =
    "write add:SKILL@FRAME, remove:SKILL@FRAME, move:SKILL@FRAME:NEW_FRAME or on-time";

/// Takes what comes before `mark` off the front of `text`, and the mark too.
std::string_view take_until(std::string_view& text, char mark) {
  const std::string_view taken = text.substr(0, text.find(mark));
  text.remove_prefix(std::min(text.size(), taken.size() + 1));
  return taken;
}

struct PlannedInput {
  std::uint32_t frame = 0;
  std::uint32_t asked_frame = 0;
  Input input;
  std::optional<std::size_t> change;  ///< Which of the changes tells of it.
};

class InputPlan {
 public:
  InputPlan(const Replay& replay, std::uint8_t seat) : seat_(seat), frames_(replay.frames) {
    for (const RecordedInput& each : replay.inputs) {
      inputs.push_back({each.frame, each.asked_frame, each.input});
    }
  }

  /// Gives why not, if it cannot.
  std::optional<std::string> apply(const InputEdit& edit) {
    using Kind = InputEdit::Kind;
    if (edit.kind == Kind::on_time) return undo_lateness();
    if (std::max(edit.frame, edit.new_frame) >= frames_) {
      return "the replay has only " + counted(frames_, "frame");
    }
    const Input input{seat_, edit.action, edit.skill};
    const std::string what = input_words(edit.action, edit.skill);
    if (edit.kind == Kind::add) {
      inputs.push_back({edit.frame, edit.frame, input, changes.size()});
      changes.push_back(fmt::format("A {} is added on frame {}.", what, edit.frame));
      return std::nullopt;
    }
    const auto found = nearest(input, edit.frame);
    if (found == inputs.end()) return fmt::format("seat {} has no {}", seat_, what);
    if (found->frame != edit.frame) {
      return fmt::format("seat {} has no {} on frame {}; the nearest is on frame {}", seat_, what,
                         edit.frame, found->frame);
    }
    if (edit.kind == Kind::move) {
      move(*found, edit.new_frame);
    } else {
      inputs.erase(found);
      changes.push_back(fmt::format("The {} on frame {} is removed.", what, edit.frame));
    }
    return std::nullopt;
  }

  std::vector<PlannedInput> inputs;
  std::vector<std::string> changes;

 private:
  std::vector<PlannedInput>::iterator nearest(const Input& input, std::uint32_t frame) {
    const auto found = std::ranges::min_element(inputs, {}, [&](const PlannedInput& each) {
      return std::pair(each.input != input,
                       std::max(each.frame, frame) - std::min(each.frame, frame));
    });
    return found != inputs.end() && found->input == input ? found : inputs.end();
  }

  void move(PlannedInput& planned, std::uint32_t frame) {
    changes.push_back(fmt::format("The {} moves from frame {} to frame {}.",
                                  input_words(planned.input.action, planned.input.skill),
                                  planned.frame, frame));
    planned = {frame, frame, planned.input, changes.size() - 1};
  }

  std::optional<std::string> undo_lateness() {
    const std::size_t before = changes.size();
    for (PlannedInput& each : inputs) {
      if (each.input.seat == seat_ && each.frame != each.asked_frame) move(each, each.asked_frame);
    }
    if (changes.size() == before) changes.emplace_back("No input was late, so none moves.");
    return std::nullopt;
  }

  std::uint8_t seat_;
  std::uint32_t frames_;
};

}  // namespace

Result<InputEdit> parse_input_edit(const std::string& text) {
  using Kind = InputEdit::Kind;
  const std::string lowered = lower_case(text);
  if (lowered == "on-time") return InputEdit{text, Kind::on_time};
  std::string_view rest = lowered;
  constexpr std::array<std::string_view, 3> verbs{"add", "remove", "move"};
  const auto* verb = std::ranges::find(verbs, take_until(rest, ':'));
  std::string_view name = take_until(rest, '@');
  InputEdit edit{text, static_cast<Kind>(verb - verbs.begin())};
  const bool moves = edit.kind == Kind::move;
  const auto frame = parse_number<std::uint32_t>(moves ? take_until(rest, ':') : rest);
  const auto new_frame = moves ? parse_number<std::uint32_t>(rest) : 0;
  if (verb == verbs.end() || !frame || !new_frame) return Error{text, edit_forms};
  edit.frame = *frame;
  edit.new_frame = *new_frame;
  if (constexpr std::string_view prefix = "release-"; name.starts_with(prefix)) {
    edit.action = Action::release;
    name.remove_prefix(prefix.size());
  }
  const auto* skill = std::ranges::find(skill_names, name);
  if (skill == skill_names.end()) {
    return Error{text, fmt::format("unknown skill \"{}\"; {}", name, suggest(name, skill_names))};
  }
  edit.skill = static_cast<Skill>(skill - skill_names.begin());
  return edit;
}

Result<WhatIf> simulate_what_if(const Replay& replay, bool race_was_over, std::uint8_t seat,
                                std::span<const InputEdit> edits) {
  InputPlan plan(replay, seat);
  for (const InputEdit& edit : edits) {
    if (std::optional<std::string> cause = plan.apply(edit)) return Error{edit.text, *cause};
  }
  std::ranges::sort(plan.inputs, {}, &PlannedInput::frame);
  Result<Race> race = Race::create(replay.setup);
  if (!race) return race.error();
  SeatTracker tracker(replay.header.setup.seats);
  tracker.take(replay.notes);
  std::span<const PlannedInput> rest = plan.inputs;
  while (!race->over() && (race_was_over || race->frame() < replay.frames)) {
    const std::span<const PlannedInput> inputs = take_frame(rest, race->frame());
    step_race(*race, inputs);
    tracker.observe(*race);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (!inputs[i].change) continue;
      plan.changes[*inputs[i].change] +=
          " Simulated: " + lower_case(effect_words(race->effects()[i])) + ".";
    }
  }
  return WhatIf{std::move(plan.changes), race->frame(), race->standings(), tracker.results(*race)};
}

}  // namespace pitwall

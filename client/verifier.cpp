#include "pitwall/client/verifier.hpp"

#include <array>

#include "client/frame_steps.hpp"

namespace pitwall {
namespace {

struct Finding {
  Verdict verdict;
  std::string reason;
  std::optional<std::uint32_t> frame;
};
using MaybeFinding = std::optional<Finding>;

/// Takes a replay's records in order, and runs its race beside them.
class Rerun {
 public:
  MaybeFinding take(const ReplayReader::Entry& entry) {
    using Status = ReplayReader::Status;
    const std::string place = "byte " + std::to_string(entry.offset);
    if (ended_ && entry.status == Status::finished) return Finding{Verdict::holds};
    if (ended_) return differs("there is more after the end, at " + place);
    switch (entry.status) {
      case Status::intact:
        return std::visit([this](const auto& record) { return apply(record); }, *entry.record);
      case Status::changed:
        return trace_change(entry, differs("the record at " + place + " was changed"));
      case Status::unknown:
        return Finding{Verdict::unusable, "this build cannot read the record at " + place};
      case Status::cut_off:
        return stops("is cut off in the record at " + place);
      case Status::finished:
        break;
    }
    return stops("stops at " + place + ", with no end");
  }

  Verification conclude(Finding finding) {
    result_.verdict = finding.verdict;
    result_.reason = std::move(finding.reason);
    result_.frame = finding.frame;
    if (race_) {
      result_.frames = race_->frame();
      result_.hash = race_->hash();
      result_.standings = race_->standings();
    }
    return std::move(result_);
  }

 private:
  [[nodiscard]] Finding differs(std::string reason) const {
    return {Verdict::mismatch, std::move(reason), race_ ? race_->frame() : 0};
  }

  [[nodiscard]] Finding stops(const std::string& how) const {
    if (!race_) return {Verdict::unusable, "the file " + how + ", before its race is described"};
    return {Verdict::incomplete, "the file " + how, race_->frame()};
  }

  /// A changed run of frames can often say which of its frames is wrong.
  Finding trace_change(const ReplayReader::Entry& entry, Finding broken_chain) {
    const auto* frames = entry.record ? std::get_if<ReplayFrames>(&*entry.record) : nullptr;
    if (const MaybeFinding exact = frames != nullptr ? apply(*frames) : std::nullopt) {
      broken_chain.reason += ": " + exact->reason;
      broken_chain.frame = exact->frame;
    }
    return broken_chain;
  }

  MaybeFinding apply(const ReplayHeader& header) {
    if (!wanted_.empty()) return differs("there is a second header");
    result_.setup = header.setup;
    const std::uint32_t version = header.setup.physics_version;
    if (pinned_constants(version).empty()) {
      return Finding{Verdict::unusable,
                     "this build lacks physics_version " + std::to_string(version)};
    }
    if (const auto rows = compare_constants(version, header.constants); !rows.empty()) {
      return Finding{Verdict::unusable, rows[0].name + " is " + rows[0].theirs +
                                            " in the replay and " + rows[0].ours +
                                            " in this build"};
    }
    wanted_ = content_of(header.setup);
    return std::nullopt;
  }

  MaybeFinding apply(const Content& content) {
    if (content_.size() == wanted_.size() || content.ref() != wanted_[content_.size()]) {
      return differs("a car or track is not the one that the header names");
    }
    content_.push_back(content);
    if (content_.size() < wanted_.size()) return std::nullopt;
    const Result<RaceSetup> setup = unbake_setup(result_.setup, content_);
    if (!setup) return Finding{Verdict::unusable, setup.error().message()};
    Result<Race> race = Race::create(*setup);
    if (!race) return Finding{Verdict::unusable, race.error().message()};
    race_.emplace(*std::move(race));
    for (const CarSpec& car : setup->cars) result_.car_names.push_back(car.name);
    return std::nullopt;
  }

  MaybeFinding apply(const ReplayFrames& frames) {
    if (!race_ || frames.first != race_->frame() || frames.count == 0 ||
        frames.count > frames_per_record) {
      return differs("frames are missing or out of order");
    }
    std::span<const AppliedInput> inputs = frames.inputs;
    std::span<const FrameCheck> checks = frames.checks;
    std::span<const RecordedEvent> events = frames.events;
    for (std::uint32_t i = 0; i < frames.count; ++i) {
      if (race_->over()) return differs("frames go on after the race is over");
      const std::uint32_t frame = race_->frame();
      const bool last = i + 1 == frames.count;
      if (const char* fault = run(take_frame(inputs, frame), take_frame(checks, frame), last)) {
        return Finding{Verdict::mismatch, fault, frame};
      }
      if (!std::ranges::equal(take_frame(events, frame), race_->events(), {},
                              &RecordedEvent::event)) {
        return Finding{Verdict::mismatch, "the inputs do not give the recorded events", frame};
      }
    }
    if (inputs.empty() && checks.empty() && events.empty()) return std::nullopt;
    return Finding{Verdict::mismatch, "a record lists a frame that it lacks", frames.first};
  }

  /// Runs one frame. Gives what is wrong with it, or null.
  const char* run(std::span<const AppliedInput> inputs, std::span<const FrameCheck> checks,
                  bool last) {
    step_race(*race_, inputs);
    if (checks.empty() && inputs.empty()) return last ? "a hash is missing" : nullptr;
    if (checks.size() != 1 || checks[0].inputs_check != check_inputs(inputs)) {
      return "the inputs are not those that were recorded";
    }
    return checks[0].hash == race_->hash() ? nullptr : "the inputs do not give the recorded hash";
  }

  MaybeFinding apply(const MatchEnd& end) {
    if (!race_ || end.frames != race_->frame()) return differs("frames are missing before the end");
    if (end.hash != race_->hash()) return differs("the inputs do not give the final hash");
    if (end.standings != race_->standings() ||
        (end.outcome == Outcome::finished) != race_->over()) {
      return differs("the inputs do not give the recorded results");
    }
    if (end.outcome == Outcome::aborted) result_.abort_reason = end.reason;
    ended_ = true;
    return std::nullopt;
  }

  Verification result_;
  std::vector<ContentRef> wanted_;
  std::vector<Content> content_;
  std::optional<Race> race_;
  bool ended_ = false;
};

}  // namespace

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array names{"holds", "mismatch", "incomplete", "unusable"};
  return names[static_cast<std::size_t>(verdict)];
}

Verification verify_replay(ByteView file, const std::function<bool()>& cancelled) {
  Result<ReplayReader> reader = ReplayReader::open(file);
  if (!reader) return {.reason = reader.error().message()};
  Rerun rerun;
  while (!cancelled || !cancelled()) {
    if (MaybeFinding finding = rerun.take(reader->next())) {
      return rerun.conclude(*std::move(finding));
    }
  }
  return rerun.conclude({Verdict::unusable, "the check was cancelled"});
}

}  // namespace pitwall

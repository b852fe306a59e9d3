#include "pitwall/client/verifier.hpp"

#include <array>

#include "client/frame_steps.hpp"
#include "client/receipt_audit.hpp"
#include "client/replay_outline.hpp"
#include "protocol/seat_tracker.hpp"

namespace pitwall {

bool claims_a_match(const MatchSetup& setup) {
  const auto is_a_players = [](const SeatSetup& seat) {
    return !seat.server_bot || seat.no_show || !seat.player_id.empty();
  };
  return !setup.match_id.empty() || std::ranges::any_of(setup.seats, is_a_players);
}

bool signed_only_by(std::span<const PublicKey> signers, std::span<const PublicKey> keys) {
  const auto is_known = [&](const PublicKey& signer) {
    return std::ranges::find(keys, signer) != keys.end();
  };
  return !signers.empty() && std::ranges::all_of(signers, is_known);
}

/// Takes a replay's records in order, and runs its race beside them.
class Verifier::Rerun {
 public:
  Rerun(ByteView file, Expectations expected)
      : reader_(ReplayReader::open(file)), size_(file.size()), expected_(std::move(expected)) {}

  std::optional<Verification> advance() {
    if (!finding_) {
      finding_ =
          reader_ ? take(reader_->next()) : Finding{Verdict::unusable, reader_.error().message()};
    }
    return finding_ ? std::optional(conclude()) : std::nullopt;
  }

  void observe(std::function<void(const Race&)> observer) { observer_ = std::move(observer); }
  [[nodiscard]] const Race* race() const { return race_ ? &*race_ : nullptr; }
  [[nodiscard]] double progress() const {
    return finding_ || size_ == 0 ? 1 : static_cast<double>(offset_) / static_cast<double>(size_);
  }

 private:
  using Status = ReplayReader::Status;

  [[nodiscard]] std::uint32_t frames() const { return race_ ? race_->frame() : 0; }

  MaybeFinding take(const ReplayReader::Entry& entry) {
    offset_ = entry.offset;
    if (entry.status == Status::intact) return take(*entry.record);
    const std::string place = "byte " + std::to_string(entry.offset);
    if (outline_.ended() && entry.status == Status::finished) {
      // A crash cannot have lost the frames of a race that was over.
      const bool crashed = result_.recovered && !race_->over();
      return audit_.check_end(frames(), crashed).value_or(Finding{Verdict::holds});
    }
    if (outline_.ended()) return differs("there is more after the end, at " + place);
    switch (entry.status) {
      case Status::changed:
        return trace_change(entry, differs("the record at " + place + " was changed"));
      case Status::forged:
        return trace_change(
            entry, differs("the signature of the record at " + place + " is not its signer's"));
      case Status::unknown:
        return Finding{Verdict::unusable, "this build cannot read the record at " + place};
      case Status::cut_off:
        return stops("is cut off in the record at " + place);
      default:
        return stops("stops at " + place + ", with no end");
    }
  }

  MaybeFinding take(const ReplayRecord& record) {
    if (auto fault = outline_.take(record)) {
      return fault->is_unusable ? Finding{Verdict::unusable, fault->reason}
                                : differs(fault->reason);
    }
    return std::visit([this](const auto& each) { return apply(each); }, record);
  }

  [[nodiscard]] Verification conclude() const {
    Verification result = result_;
    result.verdict = finding_->verdict;
    result.reason = finding_->reason;
    result.frame = finding_->frame;
    if (reader_) result.signers = reader_->sound_part().signers;
    if (lacks_trust()) {
      result.verdict = Verdict::untrusted;
      result.reason = distrust() + (result.reason.empty() ? "" : ", and " + result.reason);
    }
    if (expected_.receipts) result.receipts = audit_.borne_out();
    if (race_) {
      result.frames = race_->frame();
      result.hash = race_->hash();
      result.standings = race_->standings();
      result.seats = tracker_->results(*race_);
    }
    return result;
  }

  /// The race is simulated all the same, so that a changed file is still a `mismatch`.
  [[nodiscard]] bool lacks_trust() const {
    const bool would_hold =
        finding_->verdict == Verdict::holds || finding_->verdict == Verdict::incomplete;
    return would_hold && claims_a_match(result_.setup) && !result_.signer_checked &&
           !expected_.any_signer;
  }

  [[nodiscard]] std::string distrust() const {
    const std::optional<PublicKey> stranger = signer_outside(expected_.trusted);
    return stranger ? "it claims a match, but is signed by key " + key_id(*stranger) +
                          ", which is not trusted"
                    : "it claims a match, but is not signed";
  }

  [[nodiscard]] std::optional<PublicKey> signer_outside(std::span<const PublicKey> keys) const {
    for (const PublicKey& signer : reader_->sound_part().signers) {
      if (std::ranges::find(keys, signer) == keys.end()) return signer;
    }
    return std::nullopt;
  }

  [[nodiscard]] Finding differs(std::string reason) const {
    return {Verdict::mismatch, std::move(reason), frames()};
  }

  [[nodiscard]] Finding stops(const std::string& how) const {
    if (!race_) return {Verdict::unusable, "the file " + how + ", before its race is described"};
    return {Verdict::incomplete, "the file " + how, race_->frame()};
  }

  /// A changed run of frames can often say which of its frames is wrong.
  Finding trace_change(const ReplayReader::Entry& entry, Finding broken) {
    if (!entry.record || !std::holds_alternative<ReplayFrames>(*entry.record)) return broken;
    if (const MaybeFinding exact = take(*entry.record)) {
      broken.reason += ": " + exact->reason;
      broken.frame = exact->frame;
    }
    return broken;
  }

  MaybeFinding check_signers() {
    const ReplayReader::SoundPart& sound = reader_->sound_part();
    const bool demanded = !expected_.keys.empty();
    if (signed_only_by(sound.signers, demanded ? expected_.keys : expected_.trusted)) {
      result_.signer_checked = sound.then == Status::finished || sound.then == Status::cut_off;
      return std::nullopt;
    }
    if (!demanded) return std::nullopt;
    const std::optional<PublicKey> stranger = signer_outside(expected_.keys);
    if (!stranger) return Finding{Verdict::mismatch, "the replay is not signed"};
    return Finding{Verdict::mismatch, "the replay is signed by key " + key_id(*stranger) +
                                          ", which is not among those given"};
  }

  /// Whose receipts can speak against the replay.
  [[nodiscard]] std::vector<PublicKey> receipt_keys() const {
    if (!expected_.keys.empty()) return expected_.keys;
    std::vector<PublicKey> keys = reader_->sound_part().signers;
    keys.insert(keys.end(), expected_.trusted.begin(), expected_.trusted.end());
    return keys;
  }

  MaybeFinding apply(const ReplayHeader& header) {
    result_.setup = header.setup;
    if (MaybeFinding finding = check_signers()) return finding;
    if (const MaybeError error = check_replay_physics(header)) {
      return Finding{Verdict::unusable, error->message()};
    }
    if (!expected_.receipts) return std::nullopt;
    return audit_.begin(*expected_.receipts, header.setup, receipt_keys());
  }

  MaybeFinding apply(const Content&) {
    if (!outline_.setup()) return std::nullopt;
    Result<Race> race = Race::create(*outline_.setup());
    if (!race) return Finding{Verdict::unusable, race.error().message()};
    race_.emplace(*std::move(race));
    tracker_.emplace(result_.setup.seats);
    result_.track_name = outline_.setup()->track.name;
    result_.rules_name = outline_.setup()->rules.name;
    for (const CarSpec& car : outline_.setup()->cars) result_.car_names.push_back(car.name);
    return std::nullopt;
  }

  MaybeFinding apply(const ReplayFrames& record) {
    std::span<const RecordedInput> inputs = record.inputs;
    std::span<const std::uint16_t> checks = record.checks;
    std::span<const RecordedEvent> events = record.events;
    for (std::uint32_t frame = record.first; frame < record.first + record.count; ++frame) {
      if (race_->over()) return differs("frames go on after the race is over");
      const std::span<const RecordedInput> own = take_frame(inputs, frame);
      if (const char* fault = run(own, checks, take_frame(events, frame))) {
        return Finding{Verdict::mismatch, fault, frame};
      }
      if (MaybeFinding finding = audit_.check_frame(*race_, own)) return finding;
    }
    tracker_->take(record.notes);
    if (checks.empty() && record.hash == race_->hash()) return std::nullopt;
    return Finding{Verdict::mismatch, "the inputs do not give the recorded hash",
                   std::max(frames(), 1U) - 1};
  }

  /// Runs one frame, and takes its check off `checks`. Gives what is wrong with it, or null.
  const char* run(std::span<const RecordedInput> inputs, std::span<const std::uint16_t>& checks,
                  std::span<const RecordedEvent> events) {
    step_race(*race_, inputs);
    tracker_->observe(*race_);
    if (observer_) observer_(*race_);
    if (!inputs.empty()) {
      if (checks.empty() || checks[0] != check_frame(inputs, race_->hash())) {
        return "the inputs do not give the recorded hash";
      }
      checks = checks.subspan(1);
    }
    for (const RecordedInput& each : inputs) {
      if (each.asked_frame > each.frame || (each.arrival && each.arrival->frame > each.frame)) {
        return "an input acts before it was sent";
      }
    }
    if (!std::ranges::equal(inputs, race_->effects(), {}, &RecordedInput::effect)) {
      return "the inputs do not have the recorded effects";
    }
    if (!std::ranges::equal(events, race_->events(), {}, &RecordedEvent::event)) {
      return "the inputs do not give the recorded events";
    }
    return nullptr;
  }

  MaybeFinding apply(const Keyframe& keyframe) {
    if (keyframe.state == race_->snapshot().state) return std::nullopt;
    return differs("a keyframe is not the state that the inputs give");
  }

  MaybeFinding apply(const ReplayRecovery&) {
    result_.recovered = true;
    return std::nullopt;
  }

  MaybeFinding apply(const ReplayPause&) { return std::nullopt; }

  MaybeFinding apply(const MatchEnd& end) {
    if (end.hash != race_->hash()) return differs("the inputs do not give the final hash");
    if (end.standings != race_->standings() ||
        (!end.seats.empty() && end.seats != tracker_->results(*race_)) ||
        (end.outcome == Outcome::finished) != race_->over()) {
      return differs("the inputs do not give the recorded results");
    }
    if (end.outcome == Outcome::aborted) result_.abort_reason = end.reason;
    return std::nullopt;
  }

  Result<ReplayReader> reader_;
  std::size_t size_;
  std::size_t offset_ = 0;
  Expectations expected_;
  ReplayOutline outline_;
  ReceiptAudit audit_;
  std::optional<Race> race_;
  std::optional<SeatTracker> tracker_;  ///< With the race.
  std::function<void(const Race&)> observer_;
  Verification result_;
  MaybeFinding finding_;
};

Verifier::Verifier(ByteView file, Expectations expected)
    : rerun_(std::make_unique<Rerun>(file, std::move(expected))) {}
Verifier::Verifier(Verifier&&) noexcept = default;
Verifier& Verifier::operator=(Verifier&&) noexcept = default;
Verifier::~Verifier() = default;

std::optional<Verification> Verifier::advance() { return rerun_->advance(); }
void Verifier::observe(std::function<void(const Race&)> observer) {
  rerun_->observe(std::move(observer));
}
const Race* Verifier::race() const { return rerun_->race(); }
double Verifier::progress() const { return rerun_->progress(); }

std::string_view verdict_name(Verdict verdict) {
  constexpr std::array names{"holds", "mismatch", "incomplete", "unusable", "untrusted"};
  return names[static_cast<std::size_t>(verdict)];
}

Verification verify_replay(ByteView file, Expectations expected,
                           const std::function<bool()>& cancelled) {
  Verifier verifier(file, std::move(expected));
  while (!cancelled || !cancelled()) {
    if (std::optional<Verification> result = verifier.advance()) return *std::move(result);
  }
  return {.reason = "the check was cancelled"};
}

}  // namespace pitwall

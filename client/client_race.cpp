#include <algorithm>
#include <cmath>
#include <utility>

#include "client/client_impl.hpp"
#include "client/frame_steps.hpp"

namespace pitwall {
namespace {

constexpr std::size_t kept_news = 4096;
/// Until the first answer to a ping.
constexpr std::uint32_t guessed_lead_frames = 4;
/// When the server's clock slips by less, the picture waits for it. By more, it goes back.
constexpr std::uint32_t longest_wait_frames = 8;

template <class Item>
void trim_news(std::vector<Item>& items) {
  if (items.size() > 2 * kept_news) items.erase(items.begin(), items.end() - kept_news);
}

}  // namespace

void Client::Impl::update(double time_s, const FrameObserver& observer) {
  if (std::isfinite(time_s)) now_s_ = time_s;
  read_stream();
  read_datagrams();
  if (phase >= Phase::ended) return;
  run_closed_frames(observer);
  compare_hashes();
  if (result_known && frames.taken() == frames.received()) return finish();
  if (plays()) {
    choose_input_frame();
    send_queued();
    predict();
  }
  if (phase == Phase::racing && !result_known && !leaving_) flush();
  watch_silence();
  stats.round_trip_s = clock_.round_trip_s();
  stats.datagrams_work = phase == Phase::racing && uplink_.hearing(now_s_);
  count_waiting();
  trim_news(news.events);
  trim_news(news.inputs);
  trim_news(news.refusals);
  trim_news(news.seat_changes);
}

void Client::Impl::ask(std::optional<std::uint32_t> frame, Action action, Skill skill) {
  if (!plays() || leaving_ || phase >= Phase::ended || action > Action::release ||
      skill > Skill::weapon)
    return;
  if (queued_.size() < Uplink::max_waiting) queued_.push_back({frame, action, skill});
  count_waiting();
}

void Client::Impl::count_waiting() {
  stats.inputs_waiting = static_cast<std::uint32_t>(uplink_.waiting().size() + queued_.size());
}

void Client::Impl::run_closed_frames(const FrameObserver& observer) {
  std::uint32_t until = frames.received();
  if (welcome.spectator && paced() && mode_ == ClientOptions::Mode::predict) {
    until = playout_.advance(now_s_, frames, welcome.delay_frames, result_known);
    blend = playout_.position() - until;
  }
  while (frames.taken() < until) {
    const bool steps = race && !race->over();
    run_frame();
    if (steps && observer) observer(*race);
  }
}

void Client::Impl::run_frame() {
  const std::uint32_t frame = frames.taken();
  const ClosedFrames::Frame closed = frames.take();
  // The server's clock runs on until its simulation has found the finish.
  if (race && race->over()) return;
  for (const SeatChange& change : closed.seat_changes) {
    const std::uint64_t bit = std::uint64_t{1} << change.seat % max_seats;
    present = change.present ? present | bit : present & ~bit;
    news.seat_changes.push_back(change);
  }
  if (!race) return note_inputs(closed.inputs);
  step_race(*race, closed.inputs);
  note_inputs(closed.inputs);
  if (predictor) predictor->confirm(closed.inputs);
  for (const RaceEvent& event : race->events()) {
    const bool foreseen = predictor && predictor->claim(frame, event);
    news.events.push_back({frame, event, Certainty::confirmed, foreseen});
  }
  hashes_.record(*race);
}

void Client::Impl::compare_hashes() {
  if (!race) return;
  while (const std::optional<HashChecker::Pair> pair = hashes_.next(*race)) {
    count_hash(pair->ours == pair->theirs);
    uplink_.report({pair->frame, pair->ours});
  }
}

void Client::Impl::note_inputs(std::span<const AppliedInput> inputs) {
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    const AppliedInput& applied = inputs[i];
    const bool judged = race && i < race->effects().size();
    news.inputs.push_back({applied, judged ? race->effects()[i] : Effect::acted});
    if (!plays() || applied.input.seat != welcome.seat || applied.input.action == Action::quit)
      continue;
    uplink_.settle_before(applied.sequence + 1);
    ++stats.inputs_applied;
    if (applied.frame != applied.asked_frame) ++stats.inputs_late;
  }
  count_waiting();
}

/// Every hash after the first that differs follows from it, until a snapshot comes.
void Client::Impl::count_hash(bool agrees) {
  ++stats.hashes_checked;
  if (!agrees && !differs_) ++stats.desyncs;
  differs_ = !agrees;
}

/// Chooses the frame that an input asks for now, and how far to show the race.
void Client::Impl::choose_input_frame() {
  const double received = frames.received();
  const double wanted =
      paced() ? clock_.input_position(now_s_).value_or(received + guessed_lead_frames) : received;
  const double position = std::clamp(wanted, received, received + Predictor::max_frames_ahead - 1);
  input_frame = static_cast<std::uint32_t>(std::min<double>(position, UINT32_MAX - 1));
  const bool waits =
      shown_frames_ > input_frame + 1 && shown_frames_ <= input_frame + longest_wait_frames;
  if (!waits) shown_frames_ = input_frame + 1;
  if (predictor) blend = waits || position != wanted ? 1 : position - input_frame;
}

void Client::Impl::send_queued() {
  std::size_t sent = 0;
  for (const QueuedInput& input : queued_) {
    const std::uint32_t frame = input.frame.value_or(input_frame);
    if (!uplink_.ask(frame, input.action, input.skill)) break;
    stats.lead_frames = clock_.lead_frames(frame, now_s_);
    ++stats.inputs_sent;
    ++sent;
  }
  queued_.erase(queued_.begin(), queued_.begin() + static_cast<std::ptrdiff_t>(sent));
}

void Client::Impl::predict() {
  if (!predictor) return;
  predictor->withdraw(frames.taken(), news.events);
  if (predictor->advance(*race, shown_frames_, uplink_.waiting(), news.events)) ++stats.rollbacks;
}

void Client::Impl::flush() {
  Uplink::Output next = uplink_.flush(frames.received(), clock_, now_s_);
  if (next.message) {
    next.message->next_receipt = next_receipt_;
    send(*std::move(next.message));
  }
  if (!next.datagram.empty()) datagram_out = std::move(next.datagram);
}

void Client::Impl::watch_silence() {
  if (std::exchange(stream_spoke, false)) idle_.hear(now_s_);
  if (result_known) {
    stats.silence_s = 0;
  } else if (phase == Phase::greeting) {
    // On the way back, a `Hello` is owed an answer from when the host has taken it.
    if (away && output.empty()) idle_.ask(now_s_, 0);
    stats.silence_s = idle_.unanswered_s(now_s_);
  } else if (phase == Phase::racing && paced()) {
    stats.silence_s = now_s_ - heard_s_;
  } else {
    const double period_s = welcome.keep_alive_ms / 1000.0;
    if (period_s > 0 && idle_.ask(now_s_, period_s)) send(KeepAlive{});
    stats.silence_s = idle_.unanswered_s(now_s_);
  }
}

void Client::Impl::finish() {
  // An aborted match ends where the server's simulation stood, which this client may have passed.
  const bool passed = race && result.outcome == Outcome::aborted && race->frame() > result.frames;
  if (race && phase == Phase::racing && !passed) {
    count_hash(result.frames == race->frame() && result.hash == race->hash() &&
               result.standings == race->standings());
  }
  if (predictor) predictor->withdraw(UINT32_MAX, news.events);
  blend = 1;
  phase = Phase::ended;
}

}  // namespace pitwall

#include "client/predictor.hpp"

#include <algorithm>

namespace pitwall {
namespace {

/// A rollback may move an event this far, and it is still the same event.
constexpr std::uint32_t event_drift_frames = 6;

}  // namespace

void Predictor::confirm(std::span<const AppliedInput> inputs) {
  if (guessed_.empty()) return invalidate();
  if (!std::ranges::equal(guessed_.front(), inputs, {}, {}, &AppliedInput::input)) invalidate();
  guessed_.pop_front();
}

/// As the server will: in order, a few to a frame, and none on a frame that has closed.
Predictor::Guesses Predictor::guess(std::uint32_t first, std::uint32_t end,
                                    std::span<const AskedInput> waiting) const {
  Guesses guesses(end - first);
  std::uint32_t frame = first;
  for (const AskedInput& input : waiting) {
    frame = std::max(frame, input.frame);
    if (frame < end && guesses[frame - first].size() == max_inputs_per_frame) ++frame;
    if (frame >= end) break;
    guesses[frame - first].push_back({seat_, input.action, input.skill});
  }
  return guesses;
}

bool Predictor::advance(const Race& confirmed, std::uint32_t frames,
                        std::span<const AskedInput> waiting, std::vector<ClientEvent>& news) {
  const std::uint32_t first = confirmed.frame();
  Guesses guesses = guess(first, std::max(first, frames), waiting);
  const bool holds = !stale_ && std::ranges::mismatch(guessed_, guesses).in1 == guessed_.end();
  const bool rolled_back = !holds && !guessed_.empty();
  if (!holds) {
    stale_ = race_.restore(confirmed.snapshot()).has_value();
    guessed_.clear();
    if (stale_) return rolled_back;
  }
  for (std::size_t i = guessed_.size(); i < guesses.size(); ++i) {
    const std::uint32_t frame = race_.frame();
    race_.step(guesses[i]);
    for (const RaceEvent& event : race_.events()) {
      if (find_foreseen(frame, event) != foreseen_.end()) continue;
      news.push_back(foreseen_.emplace_back(ClientEvent{frame, event, Certainty::predicted}));
    }
  }
  guessed_ = std::move(guesses);
  return rolled_back;
}

std::vector<ClientEvent>::iterator Predictor::find_foreseen(std::uint32_t frame,
                                                            const RaceEvent& event) {
  return std::ranges::find_if(foreseen_, [&](const ClientEvent& known) {
    RaceEvent alike = known.event;
    alike.damage_j = event.damage_j;
    return alike == event &&
           std::max(frame, known.frame) - std::min(frame, known.frame) <= event_drift_frames;
  });
}

bool Predictor::claim(std::uint32_t frame, const RaceEvent& event) {
  const auto found = find_foreseen(frame, event);
  if (found == foreseen_.end()) return false;
  foreseen_.erase(found);
  return true;
}

void Predictor::withdraw(std::uint32_t frame, std::vector<ClientEvent>& news) {
  const auto passed = [&](const ClientEvent& known) {
    return known.frame + event_drift_frames < frame;
  };
  for (ClientEvent known : foreseen_) {
    known.withdrawn = true;
    if (passed(known)) news.push_back(known);
  }
  std::erase_if(foreseen_, passed);
}

}  // namespace pitwall

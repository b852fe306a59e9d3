#include "server/match/write_ahead.hpp"

#include <algorithm>

namespace pitwall {

void WriteAhead::add(const SeatNote& note) {
  if (!given_up_) notes_.push_back(note);
}

void WriteAhead::add(const TakenInput& input) {
  if (input.refusal) untold_refusals_.push_back(input);
  if (given_up_) return;
  taken_.push_back(input);
  if (input.refusal) ++new_refusals_;
}

void WriteAhead::after_frame(bool eventful) {
  const bool horizon_is_near = log_.closed() + horizon_frames / 3 >= horizon_;
  if (!eventful && !horizon_is_near) return;
  horizon_ = log_.closed() + horizon_frames;
  make_entry(eventful);
}

void WriteAhead::stop_short() {
  horizon_ = log_.closed();
  confirmed_horizon_ = std::min(confirmed_horizon_, horizon_);
  for (Unconfirmed& entry : unconfirmed_) entry.horizon = std::min(entry.horizon, horizon_);
  make_entry(false);
}

void WriteAhead::make_entry(bool eventful) {
  if (given_up_) return;
  const std::uint32_t end = log_.closed();
  const std::span<const ClosedInput> inputs = log_.inputs_between(last_end_, end);
  const std::span<const SeatChange> changes = log_.seat_changes_between(last_end_, end);
  entries_.push_back({end,
                      horizon_,
                      {inputs.begin(), inputs.end()},
                      std::exchange(notes_, {}),
                      std::exchange(taken_, {}),
                      {changes.begin(), changes.end()}});
  unconfirmed_.push_back({end, horizon_, eventful, std::exchange(new_refusals_, 0)});
  last_end_ = end;
}

std::vector<JournalEntry> WriteAhead::take_entries() {
  // A refusal waits for no frame, since none may be about to close.
  if (new_refusals_ > 0) make_entry(false);
  return std::exchange(entries_, {});
}

void WriteAhead::confirm() {
  if (unconfirmed_.empty()) return;
  confirmed_horizon_ = unconfirmed_.front().horizon;
  confirmed_refusals_ += unconfirmed_.front().refusals;
  unconfirmed_.pop_front();
}

std::vector<TakenInput> WriteAhead::take_refusals() {
  if (given_up_) return std::exchange(untold_refusals_, {});
  const auto end =
      untold_refusals_.begin() + static_cast<std::ptrdiff_t>(std::exchange(confirmed_refusals_, 0));
  std::vector<TakenInput> taken(untold_refusals_.begin(), end);
  untold_refusals_.erase(untold_refusals_.begin(), end);
  return taken;
}

bool WriteAhead::give_up() {
  entries_.clear();
  unconfirmed_.clear();
  return !std::exchange(given_up_, true);
}

std::uint32_t WriteAhead::released() const {
  if (given_up_) return log_.closed();
  const auto waiting = std::ranges::find(unconfirmed_, true, &Unconfirmed::eventful);
  return std::min(waiting == unconfirmed_.end() ? log_.closed() : waiting->end - 1,
                  confirmed_horizon_);
}

}  // namespace pitwall

#include "server/agones/slot_ledger.hpp"

#include <algorithm>
#include <utility>

namespace pitwall {

SlotCounter SlotLedger::reconcile(SlotCounter seen, const Occupancy& server, double now_s,
                                  bool retiring) {
  const auto live = static_cast<std::int64_t>(server.live_matches);
  const auto ended = static_cast<std::int64_t>(server.ended_matches -
                                               std::exchange(ended_before_, server.ended_matches));
  std::int64_t count = seen.count;
  if (count > live) count = std::max(count - ended, live);
  count -= unclaimed(std::max<std::int64_t>(count - live, 0), now_s);

  // Matches that came by no allocation. The sidecar may lag behind one, so it gets a second look.
  const std::int64_t shortfall = std::max<std::int64_t>(live - count, 0);
  const std::int64_t confirmed = std::min(shortfall, shortfall_before_);
  shortfall_before_ = shortfall - confirmed;
  count += confirmed;

  if (seen.count > 0 || live > 0 || ended > 0 || server.undelivered) {
    idle_since_s_.reset();
  } else if (!idle_since_s_) {
    idle_since_s_ = now_s;
  }
  retiring_since_s_ = retiring ? std::optional(retiring_since_s_.value_or(now_s)) : std::nullopt;
  const auto slots =
      static_cast<std::int64_t>(server.accepting && !retiring ? server.max_matches : 0);
  return {count, std::max(count, slots)};
}

/// How many slots have been taken all this while for matches that nobody created.
std::int64_t SlotLedger::unclaimed(std::int64_t surplus, double now_s) {
  if (least_surplus_ == 0) {
    least_surplus_ = surplus;
    surplus_began_s_ = now_s;
  }
  least_surplus_ = std::min(least_surplus_, surplus);
  return now_s - surplus_began_s_ >= patience_s_ ? std::exchange(least_surplus_, 0) : 0;
}

bool SlotLedger::idle(double now_s) const {
  return idle_since_s_ && now_s - *idle_since_s_ >= patience_s_;
}

bool SlotLedger::retired(double now_s) const {
  return idle_since_s_ && retiring_since_s_ && now_s - *retiring_since_s_ >= patience_s_;
}

}  // namespace pitwall

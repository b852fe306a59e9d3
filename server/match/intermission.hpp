#pragma once

#include <algorithm>

#include "server/match/plan.hpp"

namespace pitwall {

/// The course of a pause. One that is held has no end of its own. Any other waits for the players
/// to come back, and then counts down.
class Intermission {
 public:
  /// Clients are told of it this often, so that they can tell a pause from a dead connection.
  static constexpr Duration beat = std::chrono::milliseconds(100);

  struct Course {
    Instant wait_until;
    Duration countdown{};
    Instant quick_until;  ///< If all are back by then, nobody needs a countdown.
  };

  explicit Intermission(Instant now, std::optional<Course> course = std::nullopt)
      : next_beat_(now + beat), course_(course) {}

  [[nodiscard]] bool waits_for_players() const { return course_ && !ends_; }

  [[nodiscard]] Instant deadline(bool all_back) const {
    if (!course_) return next_beat_;
    if (ends_) return std::min(next_beat_, *ends_);
    return all_back ? next_beat_ - beat : std::min(next_beat_, course_->wait_until);
  }

  /// Call it at each deadline. Gives what to tell the clients.
  Pause advance(Instant now, bool all_back) {
    next_beat_ = now + beat;
    if (waits_for_players() && (all_back || now >= course_->wait_until)) {
      ends_ = now < course_->quick_until ? now : now + course_->countdown;
    }
    return message(now);
  }

  [[nodiscard]] Pause message(Instant now) const {
    if (!ends_) return {};
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(std::max(*ends_ - now, Duration()));
    return {now >= *ends_, static_cast<std::uint32_t>(left.count())};
  }

 private:
  Instant next_beat_;
  std::optional<Course> course_;
  std::optional<Instant> ends_;
};

}  // namespace pitwall

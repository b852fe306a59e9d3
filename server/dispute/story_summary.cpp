#include "server/dispute/story_summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "server/dispute/wording.hpp"

namespace pitwall {
namespace {

/// Times are whole milliseconds, so their differences are exact in those.
long long whole_ms(double seconds) { return std::llround(seconds * 1000); }
double in_seconds(long long ms) { return static_cast<double>(ms) / 1000; }

class Summarizer {
 public:
  Summarizer(const Replay& replay, Story& story)
      : replay_(replay),
        story_(story),
        own_(std::ranges::find(story.standings, story.seat, &Standing::seat)) {}

  void run() {
    tell_finish();
    JsonArray gaps;
    for (auto other = story_.standings.begin(); other != story_.standings.end(); ++other) {
      if (other != own_ && other->time_s && own_->time_s) {
        gaps.add(tell_gap(*other, std::abs(other - own_) == 1));
      }
    }
    story_.finish.add("gaps", gaps);
    tell_inputs();
    tell_connection();
    tell_pauses();
  }

 private:
  [[nodiscard]] double penalty_s(const Standing& row) const {
    return in_seconds(whole_ms(row.respawns * respawn_penalty_s(replay_)));
  }

  /// By the clock, without penalties.
  [[nodiscard]] std::optional<long long> crossing_ms(const Standing& row) const {
    if (!row.time_s || replay_.setup.rounds > 1) return std::nullopt;
    return whole_ms(*row.time_s - penalty_s(row));
  }

  void tell_finish() {
    story_.finish.add("rank", own_->rank)
        .add("status", status_name(own_->status))
        .add("time_s", own_->time_s)
        .add("penalty_s", penalty_s(*own_));
    std::string text = fmt::format(
        "{}: {}.", story_.race_is_over ? "Result" : "When the replay stops", standing_words(*own_));
    if (const auto crossing = crossing_ms(*own_)) {
      story_.finish.add("crossed_s", in_seconds(*crossing));
      if (own_->respawns > 0) {
        text += fmt::format(" The car crossed the line at {:.3f} s, and {} added {} s.",
                            in_seconds(*crossing), counted(own_->respawns, "respawn"),
                            penalty_s(*own_));
      }
    }
    if (replay_.setup.rounds > 1) {
      text += fmt::format(" Ranks go by points, and it has {}. Its ranks by round: {}.",
                          own_->points, fmt::join(own_->round_ranks, ", "));
    }
    if (own_->respawns > 0 && !crossing_ms(*own_)) text += respawn_words();
    if (!own_->team.empty()) {
      text += fmt::format(" Its team, {}, is {} with {}.", own_->team, ordinal(own_->team_rank),
                          counted(own_->team_points, "point"));
    }
    story_.summary.push_back(std::move(text));
  }

  /// For a car with no one time at the line: it did not finish, or it raced several rounds.
  [[nodiscard]] std::string respawn_words() const {
    std::vector<std::string> rounds;
    rounds.reserve(story_.respawns_by_round.size());
    for (const auto& [round, count] : story_.respawns_by_round) {
      rounds.push_back(fmt::format("{} in round {}", count, round + 1));
    }
    return fmt::format(
        " It had {}, with {} s of penalties{}.", counted(own_->respawns, "respawn"),
        penalty_s(*own_),
        replay_.setup.rounds > 1 ? fmt::format(": {}", fmt::join(rounds, ", ")) : "");
  }

  /// In words only for a neighbour, or where penalties turned the order at the line round.
  JsonObject tell_gap(const Standing& other, bool is_neighbour) {
    const long long behind = whole_ms(*own_->time_s) - whole_ms(*other.time_s);
    const long long at_line =
        crossing_ms(other) ? *crossing_ms(*own_) - *crossing_ms(other) : behind;
    const bool turned_round = at_line != 0 && behind != 0 && (at_line < 0) != (behind < 0);
    const auto words = [&](long long ms, const std::string& whom) {
      if (ms == 0) return "level to the millisecond with " + whom;
      return fmt::format("{:.3f} s {} {}", in_seconds(std::abs(ms)), ms > 0 ? "behind" : "ahead of",
                         whom);
    };
    std::string text = "Its time is " + words(behind, seat_words(replay_.setup, other.seat)) + '.';
    if (turned_round) {
      text += " At the line it was " + words(at_line, "that car") + ", so penalties decided it.";
    }
    if (is_neighbour || turned_round) story_.summary.push_back(std::move(text));
    JsonObject gap = JsonObject().add("seat", other.seat).add("behind_s", in_seconds(behind));
    if (crossing_ms(other)) gap.add("behind_at_line_s", in_seconds(at_line));
    return gap;
  }

  void tell_inputs() {
    std::size_t all = 0;
    std::size_t late = 0;
    std::size_t idle = 0;
    for (const RecordedInput& each : replay_.inputs) {
      if (each.input.seat != story_.seat || each.input.action == Action::quit) continue;
      ++all;
      late += each.frame != each.asked_frame ? 1 : 0;
      idle += each.effect != Effect::acted ? 1 : 0;
    }
    const auto refused = std::ranges::count_if(replay_.notes, [&](const SeatNote& note) {
      return note.seat == story_.seat && note.is_refusal();
    });
    std::string text = all == 0 ? "No input ran for this seat."
                                : fmt::format("{} ran: {} late, and {} to no effect.",
                                              counted(all, "input"), late, idle);
    if (refused > 0) text += fmt::format(" {} more arrived and never ran.", refused);
    story_.summary.push_back(std::move(text));
  }

  void tell_pauses() {
    long long ms = 0;
    for (const ReplayPause& pause : replay_.pauses) ms += pause.duration_ms;
    if (replay_.pauses.empty()) return;
    story_.summary.push_back(
        fmt::format("The race stood still {}, for {:.1f} s in all, while it passed to another "
                    "server process. That is in nobody's time.",
                    counted(replay_.pauses.size(), "time"), in_seconds(ms)));
  }

  void tell_connection() {
    const SeatSetup& seat = replay_.header.setup.seats[story_.seat];
    if (seat.no_show) story_.summary.emplace_back("The player never came.");
    if (seat.server_bot) story_.summary.emplace_back("A bot played this seat.");
    std::vector<std::uint32_t> trips;
    std::size_t drops = 0;
    std::size_t expulsions = 0;
    for (const SeatNote& note : replay_.notes) {
      if (note.seat != story_.seat) continue;
      if (note.kind == SeatNote::Kind::round_trip) trips.push_back(note.value);
      drops += note.kind == SeatNote::Kind::dropped ? 1 : 0;
      expulsions += note.kind == SeatNote::Kind::expelled ? 1 : 0;
    }
    std::vector<std::string> breaks;
    if (drops > 0) breaks.push_back("dropped " + counted(drops, "time"));
    if (story_.replacements > 0) {
      breaks.push_back("was replaced by a newer one " + counted(story_.replacements, "time"));
    }
    if (expulsions > 0) {
      breaks.push_back("was cut for breaking the protocol " + counted(expulsions, "time"));
    }
    if (trips.empty() && breaks.empty()) return;
    std::string text = breaks.empty()
                           ? "The connection never dropped."
                           : fmt::format("The connection {}.", fmt::join(breaks, ", and "));
    if (!trips.empty()) {
      const auto [least, most] = std::ranges::minmax(trips);
      text += least == most ? fmt::format(" Its round trip was {} ms.", most)
                            : fmt::format(" Its round trip was {} to {} ms.", least, most);
    }
    story_.summary.push_back(std::move(text));
  }

  const Replay& replay_;
  Story& story_;
  const std::vector<Standing>::iterator own_;
};

}  // namespace

void summarize_story(const Replay& replay, Story& story) { Summarizer(replay, story).run(); }

std::string standing_words(const Standing& standing) {
  if (standing.time_s)
    return fmt::format("{} in {:.3f} s", ordinal(standing.rank), *standing.time_s);
  return fmt::format("{}, {} at {:.0f}% of the way", ordinal(standing.rank),
                     status_name(standing.status), std::floor(100 * standing.progress));
}

}  // namespace pitwall

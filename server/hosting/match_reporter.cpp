#include "server/hosting/match_reporter.hpp"

#include <fmt/core.h>

#include <utility>

#include "server/match/restore.hpp"

namespace pitwall {
namespace {

Metrics::Count count_of_refusal(std::string_view name) {
  if (name == refusal_name(RefusalReason::too_far_ahead))
    return Metrics::Count::input_too_far_ahead;
  if (name == refusal_name(RefusalReason::other_seat))
    return Metrics::Count::input_for_another_seat;
  return Metrics::Count::input_over_rate;
}

}  // namespace

void MatchReporter::report(const MatchEvent& event) {
  count(event);
  write(event);
}

void MatchReporter::count(const MatchEvent& event) {
  using Kind = MatchEvent::Kind;
  switch (event.kind) {
    case Kind::rejoined:
      return metrics_.count(Metrics::Count::rejoin);
    case Kind::fell_silent:
      metrics_.count(Metrics::Count::slow_client);
      [[fallthrough]];
    case Kind::dropped:
      if (event.seat) metrics_.count(Metrics::Count::player_drop);
      return;
    case Kind::input:
      metrics_.count(Metrics::Count::applied_input);
      return metrics_.observe(Metrics::Sample::input_lead_frames, std::max(event.value, 0.0));
    case Kind::late_input:
      return meter.late_input();
    case Kind::refused_input:
      return metrics_.count(count_of_refusal(event.detail));
    case Kind::desync:
      if (event.seat) meter.desync(*event.seat);
      return;
    case Kind::resync:
      return metrics_.count(Metrics::Count::resync);
    case Kind::refused_snapshot:
      return metrics_.count_snapshot_rejection(event.code);
    case Kind::round_trip:
      return meter.round_trip(*event.seat, event.value);
    case Kind::clock_slip:
      return metrics_.count(Metrics::Count::clock_slip);
    case Kind::late_bot_input:
      return metrics_.count(Metrics::Count::late_bot_input);
    case Kind::fell_behind:
      return metrics_.count(Metrics::Count::match_fell_behind);
    case Kind::lost_journal:
      return metrics_.count(Metrics::Count::journal_lost);
    case Kind::refused_resume:
      return metrics_.count_snapshot_rejection(restore_fault::incomplete);
    default:
      return;
  }
}

void MatchReporter::write(const MatchEvent& event) {
  using Kind = MatchEvent::Kind;
  const auto line = [&](std::string_view what) {
    const std::string who = event.seat ? fmt::format("seat {}", *event.seat) : "a spectator";
    return fmt::format("frame {}: {} {}{}", event.frame, who, what, event.detail);
  };
  const auto note = [&](std::string_view what) {
    event.seat ? log.info(line(what)) : log.debug(line(what));
  };
  switch (event.kind) {
    case Kind::started:
      return log.info("started");
    case Kind::joined:
      return note("joined");
    case Kind::rejoined:
      return note("joined the running race");
    case Kind::dropped:
      return note("dropped");
    case Kind::replaced:
      return note("was taken over by a newer connection");
    case Kind::left:
      return note("left");
    case Kind::expelled:
      return log.warn(line("was turned away: "));
    case Kind::fell_silent:
      return note("fell silent, and was dropped");
    case Kind::late_input:
      if (log.wants_debug()) log.debug(line("has a late input"));
      return;
    case Kind::refused_input:
      if (log.wants_debug()) log.debug(line("has a refused input: "));
      return;
    case Kind::desync:
      return log.warn(line("reports another hash"));
    case Kind::resync:
      return note("was sent a snapshot");
    case Kind::refused_snapshot:
      return log.warn(line("refused a snapshot: " + event.code + ": "));
    case Kind::clock_slip:
      return write_slip(event.frame);
    case Kind::lost_journal:
      return log.warn(fmt::format("frame {}: the match goes on without its input journal: {}",
                                  event.frame, event.detail));
    default:
      return;
  }
}

/// A host that is overloaded slips on frame after frame.
void MatchReporter::write_slip(std::uint32_t frame) {
  ++slips_;
  if (frame < next_slip_line_frame_) return;
  next_slip_line_frame_ = frame + 10 * frames_per_second;
  log.warn(fmt::format("frame {}: too late to catch up, so the clock was set back ({} so far)",
                       frame, slips_));
}

void MatchReporter::count_clients(const Match& match, Instant now) {
  const auto share = [&](Metrics::Level level, double& counted, double actual) {
    if (actual != counted) metrics_.adjust(level, actual - std::exchange(counted, actual));
  };
  share(Metrics::Level::spectators, spectators_, match.spectators());
  share(Metrics::Level::paused_matches, paused_, match.paused() ? 1 : 0);
  share(Metrics::Level::udp_players, players_on_datagrams_, match.players_on_datagrams(now));
}

}  // namespace pitwall

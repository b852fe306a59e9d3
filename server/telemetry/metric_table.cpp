#include "server/telemetry/metric_table.hpp"

#include <utility>

namespace pitwall {
namespace {

using Count = Metrics::Count;
using Level = Metrics::Level;
using Sample = Metrics::Sample;

constexpr auto all_counters = std::to_array<MetricRow<Count>>({
    {Count::frame, "pitwall_frames_total", "Frames simulated"},
    {Count::overrun, "pitwall_frame_overruns_total", "Frames whose work took longer than 1/60 s"},
    {Count::search, "pitwall_solver_operations_total",
     "What the physics did. search and substep count each body that took part; shape_test and "
     "triangle_test are collision tests, and manifold a contact that they found; contact_solve and "
     "joint_solve count each time that one was solved",
     "kind", "search"},
    {Count::substep, "pitwall_solver_operations_total", "", "kind", "substep"},
    {Count::shape_test, "pitwall_solver_operations_total", "", "kind", "shape_test"},
    {Count::triangle_test, "pitwall_solver_operations_total", "", "kind", "triangle_test"},
    {Count::manifold, "pitwall_solver_operations_total", "", "kind", "manifold"},
    {Count::contact_solve, "pitwall_solver_operations_total", "", "kind", "contact_solve"},
    {Count::joint_solve, "pitwall_solver_operations_total", "", "kind", "joint_solve"},
    {Count::coarse_body, "pitwall_coarse_body_frames_total",
     "Frames in which a body collided as its simpler proxies, because its own shapes cost too "
     "much"},
    {Count::halted_body, "pitwall_halted_body_frames_total",
     "Frames of a body that were cut short because the frame had used up its allowance of work"},
    {Count::late_input, "pitwall_late_inputs_total",
     "Inputs applied after the frame that they asked for"},
    {Count::late_bot_input, "pitwall_late_bot_inputs_total",
     "Inputs of the server's own bots that missed their frame, because the simulation lagged"},
    {Count::applied_input, "pitwall_inputs_total", "Players' inputs applied"},
    {Count::input_too_far_ahead, "pitwall_input_refusals_total",
     "Players' inputs refused: too far ahead of the clock, for another seat, or past "
     "max_presses_per_s",
     "reason", "too_far_ahead"},
    {Count::input_for_another_seat, "pitwall_input_refusals_total", "", "reason", "other_seat"},
    {Count::input_over_rate, "pitwall_input_refusals_total", "", "reason", "too_fast"},
    {Count::desync, "pitwall_desyncs_total",
     "Times that a player's hash differed from the server's"},
    {Count::desynced_match, "pitwall_desynced_matches_total",
     "Matches in which the hashes of two or more seats differed from the server's"},
    {Count::resync, "pitwall_resyncs_total", "Snapshots sent to a client whose hash differed"},
    {Count::rejoin, "pitwall_rejoins_total", "Players who came back to a running match"},
    {Count::player_drop, "pitwall_player_drops_total", "Players whose connection ended in a match"},
    {Count::clock_slip, "pitwall_clock_slips_total",
     "Times that a match gave up catching up with its clock"},
    {Count::slow_client, "pitwall_slow_clients_total",
     "Connections cut at max_queue_bytes or silence_timeout_s"},
    {Count::accept_failure, "pitwall_accept_failures_total",
     "Failed attempts to accept a connection, as when file descriptors run out"},
    {Count::connection_over_limit, "pitwall_connection_refusals_total",
     "Connections past max_connections or max_connections_per_address"},
    {Count::tls_failure, "pitwall_tls_failures_total", "TLS handshakes that failed"},
    {Count::tcp_bytes_in, "pitwall_received_bytes_total", "Bytes from clients, without IP headers",
     "transport", "tcp"},
    {Count::websocket_bytes_in, "pitwall_received_bytes_total", "", "transport", "websocket"},
    {Count::udp_bytes_in, "pitwall_received_bytes_total", "", "transport", "udp"},
    {Count::tcp_bytes_out, "pitwall_sent_bytes_total", "Bytes to clients, without IP headers",
     "transport", "tcp"},
    {Count::websocket_bytes_out, "pitwall_sent_bytes_total", "", "transport", "websocket"},
    {Count::udp_bytes_out, "pitwall_sent_bytes_total", "", "transport", "udp"},
    {Count::datagram_in, "pitwall_datagrams_total",
     "UDP datagrams. One is refused if no connection's key sealed it, or too many of that "
     "connection's wait",
     "outcome", "received"},
    {Count::datagram_out, "pitwall_datagrams_total", "", "outcome", "sent"},
    {Count::datagram_refused, "pitwall_datagrams_total", "", "outcome", "refused"},
    {Count::match_finished, "pitwall_matches_ended_total", "Matches that ended", "outcome",
     "finished"},
    {Count::match_aborted, "pitwall_matches_ended_total", "", "outcome", "aborted"},
    {Count::match_fell_behind, "pitwall_lagging_matches_total",
     "Matches aborted because their simulation fell max_simulation_lag_s behind, or missed an "
     "unpaced frame's deadline"},
    {Count::internal_error, "pitwall_internal_errors_total",
     "Broken invariants, each of which ends a match"},
    {Count::match_refused_full, "pitwall_match_refusals_total",
     "Matches not created: full at max_matches, load at max_tick_load, busy with too many waiting "
     "orders, a disk fault, or draining",
     "reason", "full"},
    {Count::match_refused_load, "pitwall_match_refusals_total", "", "reason", "load"},
    {Count::match_refused_busy, "pitwall_match_refusals_total", "", "reason", "busy"},
    {Count::match_refused_disk, "pitwall_match_refusals_total", "", "reason", "disk"},
    {Count::match_refused_draining, "pitwall_match_refusals_total", "", "reason", "draining"},
    {Count::admin_unauthorized, "pitwall_admin_refusals_total",
     "Requests to /v1 that were not authorised"},
    {Count::journal_bytes, "pitwall_journal_written_bytes_total", "Bytes written to replays"},
    {Count::journal_lost, "pitwall_unjournalled_matches_total",
     "Matches that went on without their input journal after a write failed or stalled, and so "
     "cannot be resumed"},
    {Count::resumed_after_crash, "pitwall_resumed_matches_total",
     "Matches taken over from another process", "cause", "crash"},
    {Count::resumed_after_suspend, "pitwall_resumed_matches_total", "", "cause", "suspend"},
    {Count::resumed_after_move, "pitwall_resumed_matches_total", "", "cause", "move"},
    {Count::move_done, "pitwall_moves_total",
     "Attempts to give a match to another server: moved, failed before the hand-over, or retried "
     "after it while the match stays paused",
     "outcome", "moved"},
    {Count::move_failed, "pitwall_moves_total", "", "outcome", "failed"},
    {Count::move_retried, "pitwall_moves_total", "", "outcome", "retried"},
    {Count::replay_failure, "pitwall_replay_failures_total",
     "Replays that could not be written in full"},
    {Count::replay_recovered, "pitwall_replays_recovered_total",
     "Replays that an earlier process left unfinished, sealed at the start"},
    {Count::replay_expired, "pitwall_replays_expired_total",
     "Replays deleted for keep_replays_days or keep_replays_bytes"},
    {Count::webhook_delivered, "pitwall_webhooks_total",
     "Webhooks delivered, failed attempts that will be retried, and webhooks abandoned", "outcome",
     "delivered"},
    {Count::webhook_retried, "pitwall_webhooks_total", "", "outcome", "retried"},
    {Count::webhook_abandoned, "pitwall_webhooks_total", "", "outcome", "abandoned"},
    {Count::upload_delivered, "pitwall_uploads_total",
     "Replays uploaded, failed attempts that will be retried, and uploads abandoned", "outcome",
     "delivered"},
    {Count::upload_retried, "pitwall_uploads_total", "", "outcome", "retried"},
    {Count::upload_abandoned, "pitwall_uploads_total", "", "outcome", "abandoned"},
    {Count::agones_failure, "pitwall_agones_failures_total",
     "Calls to the Agones sidecar that failed"},
    {Count::log_line_dropped, "pitwall_log_lines_dropped_total",
     "Log lines lost because stderr stalled"},
});

constexpr auto all_gauges = std::to_array<MetricRow<Level>>({
    {Level::connections, "pitwall_connections", "Open connections on the player ports"},
    {Level::spectators, "pitwall_spectators", "Connected spectators"},
    {Level::udp_players, "pitwall_udp_players", "Players whose UDP path works"},
    {Level::paused_matches, "pitwall_paused_matches",
     "Matches that stand still for a resume or a move"},
    {Level::send_queue_bytes, "pitwall_queued_bytes",
     "Bytes that wait for a player's socket (send) or for the disk (journal)", "queue", "send"},
    {Level::journal_queue_bytes, "pitwall_queued_bytes", "", "queue", "journal"},
    {Level::order_queue, "pitwall_queue_depth", "Jobs that wait or run", "queue", "order"},
    {Level::verify_queue, "pitwall_queue_depth", "", "queue", "verify"},
    {Level::webhook_queue, "pitwall_queue_depth", "", "queue", "webhook"},
    {Level::upload_queue, "pitwall_queue_depth", "", "queue", "upload"},
    {Level::webhook_oldest_s, "pitwall_undelivered_age_seconds",
     "The age of the oldest undelivered webhook or upload; 0 if there is none", "queue", "webhook"},
    {Level::upload_oldest_s, "pitwall_undelivered_age_seconds", "", "queue", "upload"},
    {Level::disk_full, "pitwall_disk_fault", "1 while the replay folder has this fault", "fault",
     "full"},
    {Level::disk_stalled, "pitwall_disk_fault", "", "fault", "stalled"},
    {Level::disk_read_only, "pitwall_disk_fault", "", "fault", "read_only"},
    {Level::disk_failing, "pitwall_disk_fault", "", "fault", "failing"},
    {Level::disk_free_bytes, "pitwall_disk_free_bytes", "Room left in the replay folder"},
    {Level::replay_folder_bytes, "pitwall_replay_folder_bytes",
     "The size of the replays that are kept"},
    {Level::draining, "pitwall_draining", "1 once a drain has begun"},
    {Level::retiring, "pitwall_retiring", "1 while Agones has labelled the server as retiring"},
    {Level::match_limit, "pitwall_max_matches", "The limit on live matches"},
    {Level::tick_threads, "pitwall_tick_threads", "Clock threads for paced matches"},
    {Level::hung_threads, "pitwall_hung_threads",
     "Clock, worker and network threads that have not answered for hang_timeout_s; /healthz fails "
     "while there is one"},
    {Level::tick_load, "pitwall_tick_load", "How busy paced matches keep the server, from 0 to 1"},
    {Level::tick_load_limit, "pitwall_max_tick_load",
     "The tick load past which no new paced match is taken; 0 is no limit"},
});

constexpr auto frame_bounds =
    std::to_array<double>({20e-6, 50e-6, 100e-6, 200e-6, 350e-6, 500e-6, 750e-6, 1e-3, 1.5e-3, 2e-3,
                           4e-3, 8e-3, 16e-3, 33e-3, 50e-3, 100e-3, 500e-3, 5});
constexpr auto part_bounds = std::to_array<double>(
    {5e-6, 20e-6, 50e-6, 100e-6, 200e-6, 500e-6, 1e-3, 2e-3, 4e-3, 16e-3, 100e-3});
constexpr auto trip_bounds = std::to_array<double>(
    {0.001, 0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 1});
constexpr auto job_bounds =
    std::to_array<double>({0.001, 0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 5, 15, 60});
constexpr auto lag_bounds = std::to_array<double>({0.05, 0.1, 0.2, 0.25, 0.5, 1, 2, 5});
constexpr auto contact_bounds = std::to_array<double>({8, 16, 32, 48, 64, 96, 128, 256, 512, 1024});
constexpr auto work_bounds =
    std::to_array<double>({500, 1e3, 2e3, 4e3, 8e3, 16e3, 32e3, 64e3, 128e3, 256e3});
constexpr auto lead_bounds = std::to_array<double>({0, 1, 2, 3, 4, 6, 8, 12, 16, 32});

constexpr auto all_histograms = std::to_array<HistogramRow>({
    {Sample::frame_s, "pitwall_frame_seconds",
     "The time that one frame of one match took, on its clock thread and its worker together",
     frame_bounds},
    {Sample::lateness_s, "pitwall_tick_lateness_seconds",
     "How long after its time a paced frame began", frame_bounds},
    {Sample::simulation_lag_s, "pitwall_simulation_lag_seconds",
     "How far a paced match's simulation was behind its clock, at each tick. Frames are simulated "
     "ten at a time, so up to 0.2 s is usual",
     lag_bounds},
    {Sample::contacts, "pitwall_frame_contacts", "Contacts in one frame of one match",
     contact_bounds},
    {Sample::work, "pitwall_frame_work",
     "The solver's units of work in one frame of one match. Every machine counts the same",
     work_bounds},
    {Sample::round_trip_s, "pitwall_round_trip_seconds", "The network round trip to a player",
     trip_bounds},
    {Sample::input_lead_frames, "pitwall_input_lead_frames",
     "How many frames before its own an input arrived", lead_bounds},
    {Sample::journal_lag_s, "pitwall_journal_lag_seconds",
     "From the making of a replay's record until it is on disk", job_bounds},
    {Sample::bake_s, "pitwall_bake_seconds",
     "The time to load a match's content, or to build its race", job_bounds},
    {Sample::verify_s, "pitwall_verify_seconds", "The time to verify one replay for /v1/verify",
     job_bounds},
    {Sample::pause_s, "pitwall_pause_seconds",
     "How long a race stood still for a resume or a move, with its countdown", job_bounds},
});

template <class Row, std::size_t Size>
constexpr bool lists_each_once(const std::array<Row, Size>& rows) {
  std::array<bool, Size> listed{};
  for (const Row& row : rows) {
    if (std::exchange(listed[static_cast<std::size_t>(row.id)], true)) return false;
  }
  return Size == static_cast<std::size_t>(decltype(Row::id)::kinds);
}
static_assert(lists_each_once(all_counters) && lists_each_once(all_gauges) &&
              lists_each_once(all_histograms));

constexpr auto handshake_reasons = std::to_array<std::string_view>(
    {"update_required", "constants", "ticket", "ticket_expired", "car", "full", "load", "disk",
     "draining", "connections", "timeout", "bad_message", "origin", "other"});
constexpr auto snapshot_reasons = std::to_array<std::string_view>(
    {"config", "state", "incomplete", "expired", "crashed", "damaged"});

}  // namespace

std::span<const MetricRow<Count>> counter_rows() { return all_counters; }
std::span<const MetricRow<Level>> gauge_rows() { return all_gauges; }
std::span<const HistogramRow> histogram_rows() { return all_histograms; }
std::span<const double> stage_bounds() { return part_bounds; }
std::span<const std::string_view> handshake_rejection_reasons() { return handshake_reasons; }
std::span<const std::string_view> snapshot_rejection_reasons() { return snapshot_reasons; }

}  // namespace pitwall

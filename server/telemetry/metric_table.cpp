#include "server/telemetry/metric_table.hpp"

namespace pitwall {
namespace {

using Count = Metrics::Count;
using Level = Metrics::Level;
using Sample = Metrics::Sample;

constexpr auto all_counters = std::to_array<MetricRow<Count>>({
    {Count::frame, "frames_total", "Frames simulated"},
    {Count::overrun, "frame_overruns_total", "Frames whose work took longer than 1/60 s"},
    {Count::search, "solver_operations_total", "What the physics did", "kind", "search"},
    {Count::substep, "solver_operations_total", "", "kind", "substep"},
    {Count::shape_test, "solver_operations_total", "", "kind", "shape_test"},
    {Count::triangle_test, "solver_operations_total", "", "kind", "triangle_test"},
    {Count::manifold, "solver_operations_total", "", "kind", "manifold"},
    {Count::contact_solve, "solver_operations_total", "", "kind", "contact_solve"},
    {Count::joint_solve, "solver_operations_total", "", "kind", "joint_solve"},
    {Count::coarse_body, "coarse_body_frames_total",
     "Frames that a body ended colliding as its proxies"},
    {Count::halted_body, "halted_body_frames_total",
     "Frames of a body that were cut short at the bound on work"},
    {Count::late_input, "late_inputs_total", "Inputs applied after the frame that they asked for"},
    {Count::late_bot_input, "late_bot_inputs_total", "The same, of the server's own bots"},
    {Count::applied_input, "inputs_total", "Players' inputs applied"},
    {Count::input_too_far_ahead, "input_refusals_total", "Inputs refused", "reason",
     "too_far_ahead"},
    {Count::input_for_another_seat, "input_refusals_total", "", "reason", "other_seat"},
    {Count::input_over_rate, "input_refusals_total", "", "reason", "too_fast"},
    {Count::desync, "desyncs_total", "Times that a player's hash differed from the server's"},
    {Count::desynced_match, "desynced_matches_total", "Matches in which two or more seats did"},
    {Count::resync, "resyncs_total", "Snapshots sent to put a client right"},
    {Count::rejoin, "rejoins_total", "Players who came back to a running match"},
    {Count::player_drop, "player_drops_total", "Players whose connection ended in a match"},
    {Count::clock_slip, "clock_slips_total",
     "Times that a match gave up catching up with its clock"},
    {Count::slow_client, "slow_clients_total", "Connections cut for a full queue or for silence"},
    {Count::accept_failure, "accept_failures_total", "Failed attempts to accept a connection"},
    {Count::connection_over_limit, "connection_refusals_total", "Connections over a limit"},
    {Count::tls_failure, "tls_failures_total", "TLS handshakes that failed"},
    {Count::tcp_bytes_in, "received_bytes_total", "Bytes from clients", "transport", "tcp"},
    {Count::tcp_bytes_out, "sent_bytes_total", "Bytes to clients", "transport", "tcp"},
    {Count::websocket_bytes_in, "received_bytes_total", "", "transport", "websocket"},
    {Count::websocket_bytes_out, "sent_bytes_total", "", "transport", "websocket"},
    {Count::udp_bytes_in, "received_bytes_total", "", "transport", "udp"},
    {Count::udp_bytes_out, "sent_bytes_total", "", "transport", "udp"},
    {Count::datagram_in, "datagrams_total", "UDP datagrams", "outcome", "received"},
    {Count::datagram_out, "datagrams_total", "", "outcome", "sent"},
    {Count::datagram_refused, "datagrams_total", "", "outcome", "refused"},
    {Count::match_finished, "matches_ended_total", "Matches that ended", "outcome", "finished"},
    {Count::match_aborted, "matches_ended_total", "", "outcome", "aborted"},
    {Count::match_fell_behind, "lagging_matches_total",
     "Matches aborted because their simulation passed max_simulation_lag_s"},
    {Count::internal_error, "internal_errors_total",
     "Broken invariants, each of which ends a match"},
    {Count::match_refused_full, "match_refusals_total", "Matches not created", "reason", "full"},
    {Count::match_refused_load, "match_refusals_total", "", "reason", "load"},
    {Count::match_refused_busy, "match_refusals_total", "", "reason", "busy"},
    {Count::match_refused_disk, "match_refusals_total", "", "reason", "disk"},
    {Count::match_refused_draining, "match_refusals_total", "", "reason", "draining"},
    {Count::admin_unauthorized, "admin_refusals_total", "Requests to /v1 that were not authorised"},
    {Count::journal_bytes, "journal_written_bytes_total", "Bytes written to replays"},
    {Count::journal_lost, "unjournalled_matches_total",
     "Matches that went on without their input journal"},
    {Count::resumed_after_crash, "resumed_matches_total", "Matches taken over from another process",
     "cause", "crash"},
    {Count::resumed_after_suspend, "resumed_matches_total", "", "cause", "suspend"},
    {Count::resumed_after_move, "resumed_matches_total", "", "cause", "move"},
    {Count::move_done, "moves_total", "Attempts to give a match to another server", "outcome",
     "moved"},
    {Count::move_failed, "moves_total", "", "outcome", "failed"},
    {Count::move_retried, "moves_total", "", "outcome", "retried"},
    {Count::replay_failure, "replay_failures_total", "Replays that could not be written in full"},
    {Count::replay_recovered, "replays_recovered_total", "Unfinished replays sealed at the start"},
    {Count::replay_expired, "replays_expired_total", "Replays deleted by retention"},
    {Count::webhook_delivered, "webhooks_total", "Attempts at a webhook", "outcome", "delivered"},
    {Count::webhook_retried, "webhooks_total", "", "outcome", "retried"},
    {Count::webhook_abandoned, "webhooks_total", "", "outcome", "abandoned"},
    {Count::upload_delivered, "uploads_total", "Attempts at an upload", "outcome", "delivered"},
    {Count::upload_retried, "uploads_total", "", "outcome", "retried"},
    {Count::upload_abandoned, "uploads_total", "", "outcome", "abandoned"},
    {Count::agones_failure, "agones_failures_total", "Calls to the Agones sidecar that failed"},
    {Count::log_line_dropped, "log_lines_dropped_total", "Lines lost because stderr stalled"},
});

constexpr auto all_gauges = std::to_array<MetricRow<Level>>({
    {Level::connections, "connections", "Open connections on the player ports"},
    {Level::spectators, "spectators", "Connected spectators"},
    {Level::udp_players, "udp_players", "Players whose UDP path works"},
    {Level::paused_matches, "paused_matches", "Matches that stand still for a resume or a move"},
    {Level::send_queue_bytes, "queued_bytes", "Bytes that wait to be written", "queue", "send"},
    {Level::journal_queue_bytes, "queued_bytes", "", "queue", "journal"},
    {Level::order_queue, "queue_depth", "Jobs that wait or run", "queue", "order"},
    {Level::verify_queue, "queue_depth", "", "queue", "verify"},
    {Level::webhook_queue, "queue_depth", "", "queue", "webhook"},
    {Level::upload_queue, "queue_depth", "", "queue", "upload"},
    {Level::webhook_oldest_s, "undelivered_age_seconds", "The age of the oldest", "queue",
     "webhook"},
    {Level::upload_oldest_s, "undelivered_age_seconds", "", "queue", "upload"},
    {Level::disk_full, "disk_fault", "1 while the replay folder has this fault", "fault", "full"},
    {Level::disk_stalled, "disk_fault", "", "fault", "stalled"},
    {Level::disk_read_only, "disk_fault", "", "fault", "read_only"},
    {Level::disk_failing, "disk_fault", "", "fault", "failing"},
    {Level::disk_free_bytes, "disk_free_bytes", "Room left in the replay folder"},
    {Level::replay_folder_bytes, "replay_folder_bytes", "The size of the replays that are kept"},
    {Level::draining, "draining", "1 once a drain has begun"},
    {Level::retiring, "retiring", "1 while Agones has labelled the server as retiring"},
    {Level::match_limit, "max_matches", "The setting of that name"},
    {Level::tick_threads, "tick_threads", "Clock threads for paced matches"},
    {Level::hung_threads, "hung_threads", "Threads that have not answered for hang_timeout_s"},
    {Level::tick_load, "tick_load", "The share of their CPU time that paced matches use"},
    {Level::tick_load_limit, "max_tick_load", "The setting of that name"},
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
    {Sample::frame_s, "frame_seconds", "The work of one frame of one match", frame_bounds},
    {Sample::lateness_s, "tick_lateness_seconds", "How long after its time a paced frame began",
     frame_bounds},
    {Sample::simulation_lag_s, "simulation_lag_seconds",
     "How far a paced match's simulation was behind its clock, at each tick", lag_bounds},
    {Sample::contacts, "frame_contacts", "Contacts in one frame of one match", contact_bounds},
    {Sample::work, "frame_work", "The solver's units of work in one frame of one match",
     work_bounds},
    {Sample::round_trip_s, "round_trip_seconds", "To a player and back", trip_bounds},
    {Sample::input_lead_frames, "input_lead_frames", "How early an input came", lead_bounds},
    {Sample::journal_lag_s, "journal_lag_seconds", "From a record's making to the disk",
     job_bounds},
    {Sample::bake_s, "bake_seconds", "Loading a match's content or building its race", job_bounds},
    {Sample::verify_s, "verify_seconds", "One request to /v1/verify", job_bounds},
    {Sample::pause_s, "pause_seconds", "How long a race stood still, with its countdown",
     job_bounds},
});

template <class Row, std::size_t Size>
constexpr bool follows_its_enumeration(const std::array<Row, Size>& rows) {
  for (std::size_t i = 0; i < Size; ++i) {
    if (static_cast<std::size_t>(rows[i].id) != i) return false;
  }
  return Size == static_cast<std::size_t>(decltype(Row::id)::kinds);
}
static_assert(follows_its_enumeration(all_counters) && follows_its_enumeration(all_gauges) &&
              follows_its_enumeration(all_histograms));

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

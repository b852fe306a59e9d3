#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace pitwall {

struct StepCounters;

enum class MatchState { lobby, running, finished, aborted };
inline constexpr std::array<std::string_view, 4> match_state_names{"lobby", "running", "finished",
                                                                   "aborted"};

/// What the server holds at one moment.
struct Census {
  std::array<std::size_t, match_state_names.size()> matches{};  ///< By `MatchState`.
  std::size_t players = 0;
};

/// The parts of one frame's work.
enum class FrameStage { inputs, bots, simulate, hash, record, send };
inline constexpr std::array<std::string_view, 6> frame_stage_names{"inputs", "bots",   "simulate",
                                                                   "hash",   "record", "send"};

using StageSeconds = std::array<double, frame_stage_names.size()>;  ///< By `FrameStage`.

/// Every series exists from the start, and no more are ever made. Thread-safe, and only `scrape`
/// allocates or waits. metric_table.cpp gives each its name and meaning.
class Metrics {
 public:
  enum class Count {
    frame,
    overrun,
    search,
    substep,
    shape_test,
    triangle_test,
    manifold,
    contact_solve,
    joint_solve,
    coarse_body,
    halted_body,
    late_input,
    late_bot_input,
    applied_input,
    input_too_far_ahead,
    input_for_another_seat,
    input_over_rate,
    desync,
    desynced_match,
    resync,
    rejoin,
    player_drop,
    clock_slip,
    slow_client,
    accept_failure,
    connection_over_limit,
    tls_failure,
    tcp_bytes_in,
    tcp_bytes_out,
    websocket_bytes_in,
    websocket_bytes_out,
    udp_bytes_in,
    udp_bytes_out,
    datagram_in,
    datagram_out,
    datagram_refused,
    match_finished,
    match_aborted,
    match_fell_behind,
    internal_error,
    match_refused_full,
    match_refused_load,
    match_refused_busy,
    match_refused_disk,
    match_refused_draining,
    admin_unauthorized,
    journal_bytes,
    journal_lost,
    resumed_after_crash,
    resumed_after_suspend,
    resumed_after_move,
    move_done,
    move_failed,
    move_retried,
    replay_failure,
    replay_recovered,
    replay_expired,
    webhook_delivered,
    webhook_retried,
    webhook_abandoned,
    upload_delivered,
    upload_retried,
    upload_abandoned,
    agones_failure,
    log_line_dropped,
    kinds,
  };
  enum class Level {
    connections,
    spectators,
    udp_players,
    paused_matches,
    send_queue_bytes,
    journal_queue_bytes,
    order_queue,
    verify_queue,
    webhook_queue,
    upload_queue,
    webhook_oldest_s,
    upload_oldest_s,
    disk_full,
    disk_stalled,
    disk_read_only,
    disk_failing,
    disk_free_bytes,
    replay_folder_bytes,
    draining,
    retiring,
    match_limit,
    tick_threads,
    hung_threads,
    tick_load,
    tick_load_limit,
    kinds,
  };
  enum class Sample {
    frame_s,
    lateness_s,
    simulation_lag_s,
    contacts,
    work,
    round_trip_s,
    input_lead_frames,
    journal_lag_s,
    bake_s,
    verify_s,
    pause_s,
    kinds,
  };

  Metrics();
  ~Metrics();

  void count(Count what, std::uint64_t amount = 1);
  void set(Level what, double value);
  void adjust(Level what, double change);
  void observe(Sample what, double value);
  /// `reason` is a `Rejection`'s. One that the table lacks counts as `other`.
  void count_rejection(std::string_view reason);
  /// `damaged`, `config` or `state`, and for a resume also `incomplete`, `expired` or `crashed`.
  void count_snapshot_rejection(std::string_view reason);
  void observe_frame(double work_s);
  void observe_step(const StepCounters& step);
  void observe_lateness(double lateness_s);
  void observe_stage(FrameStage stage, double work_s);

  [[nodiscard]] std::uint64_t total(Count what) const;
  [[nodiscard]] double level(Level what) const;
  /// Prometheus's text format.
  [[nodiscard]] std::string scrape(const Census& census);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace pitwall

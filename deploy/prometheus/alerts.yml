# docs/runbook.md has a section for each alert. No rule reads what one client can drive up alone:
# its desyncs, late or refused inputs, round trips, rejections or drops.
groups:
  - name: pitwall
    rules:
      # A pod that crashes leaves service discovery, or restarts, before it has been down for long.
      # One that was stopped on purpose was last seen draining and empty, thanks to drain_linger_s.
      - alert: PitwallDown
        expr: >-
          up{job="pitwall"} == 0
          or (
            max_over_time(up{job="pitwall"}[15m]) == 1
            unless up
            unless (
              last_over_time(pitwall_draining[20m]) == 1
              and sum without (state) (last_over_time(pitwall_matches{state=~"lobby|running"}[20m])) == 0
            )
          )
          or (pitwall_replays_recovered_total > 0 and time() - process_start_time_seconds < 900)
          or (
            sum without (cause) (pitwall_resumed_matches_total{cause="crash"}) > 0
            and time() - process_start_time_seconds < 900
          )
          or absent(up{job="pitwall"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The server does not answer scrapes, or has crashed
      - alert: PitwallThreadHung
        expr: pitwall_hung_threads > 0
        labels: {severity: critical}
        annotations:
          summary: A thread has stopped and its matches with it
      - alert: PitwallTicksLate
        expr: >-
          1 - rate(pitwall_tick_lateness_seconds_bucket{le="0.008"}[2m])
          / ignoring(le) rate(pitwall_tick_lateness_seconds_count[2m]) > 0.01
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 1% of ticks begin more than half a frame late
      # One match has 60 ticks a second, and one player's car can make it lag.
      - alert: PitwallSimulationLagging
        expr: >-
          rate(pitwall_simulation_lag_seconds_count[2m])
          - ignoring(le) rate(pitwall_simulation_lag_seconds_bucket{le="0.25"}[2m]) > 90
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Several matches are simulated over a quarter of a second behind their clocks
      - alert: PitwallCpuThrottled
        expr: rate(pitwall_cpu_throttled_seconds_total[2m]) > 0.01
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The CPU quota holds the server back
      - alert: PitwallTickLoadHigh
        expr: pitwall_tick_load > 0.9 * (pitwall_max_tick_load > 0)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The server is close to refusing matches for their load
      # The autoscaler keeps one server's worth free, which is a small share of a large fleet.
      - alert: PitwallSlotsRunningOut
        expr: >-
          sum by (job) (
            pitwall_max_matches - sum without (state) (pitwall_matches{state=~"lobby|running"})
            unless pitwall_draining == 1 unless pitwall_retiring == 1
          )
          < max by (job) (pitwall_max_matches)
          < 0.1 * sum by (job) (pitwall_max_matches unless pitwall_draining == 1 unless pitwall_retiring == 1)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 90% of all match slots are taken
      - alert: PitwallDesyncs
        expr: increase(pitwall_desynced_matches_total[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: Two or more players of one match disagreed with the server
      - alert: PitwallInternalErrors
        expr: increase(pitwall_internal_errors_total[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A broken invariant ended a match
      - alert: PitwallDiskFault
        expr: pitwall_disk_fault == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The replay folder cannot be written
      - alert: PitwallDiskFilling
        expr: predict_linear(pitwall_disk_free_bytes[30m], 4 * 3600) < 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: The replay folder will be full within 4 hours
      - alert: PitwallJournalLagging
        expr: >-
          1 - rate(pitwall_journal_lag_seconds_bucket{le=~"1|1.0"}[2m])
          / ignoring(le) rate(pitwall_journal_lag_seconds_count[2m]) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Records take over a second to reach the disk
      - alert: PitwallReplaysLost
        expr: increase(pitwall_replay_failures_total[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A match ended without its whole replay on disk
      - alert: PitwallDeliveryStuck
        expr: pitwall_undelivered_age_seconds > 300
        labels: {severity: warning}
        annotations:
          summary: A webhook or an upload has waited for over 5 minutes
      - alert: PitwallDeliveryAbandoned
        expr: >-
          increase(pitwall_webhooks_total{outcome="abandoned"}[15m]) > 0
          or increase(pitwall_uploads_total{outcome="abandoned"}[15m]) > 0
        labels: {severity: critical}
        annotations:
          summary: A webhook or an upload was given up
      # A source tries at least every 31 s, so one failed attempt has left the window in time.
      - alert: PitwallMoveStuck
        expr: rate(pitwall_moves_total{outcome="retried"}[90s]) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A match is paused, because the server that it was handed to does not take it
      - alert: PitwallDescriptorsRunningOut
        expr: process_open_fds{job="pitwall"} / process_max_fds > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 80% of the descriptors are in use
      - alert: PitwallAgonesFailing
        expr: rate(pitwall_agones_failures_total[1m]) > 0
        for: 3m
        labels: {severity: warning}
        annotations:
          summary: Calls to the Agones sidecar fail

# promtool test rules alerts_test.yml
rule_files: [alerts.yml]
evaluation_interval: 30s

tests:
  - name: A server is down only after two minutes
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="a"}', values: 1 0x20}
      - {series: 'up{job="pitwall",instance="b"}', values: 1 0 0 1x20}
    alert_rule_test:
      - {alertname: PitwallDown, eval_time: 2m, exp_alerts: []}
      - alertname: PitwallDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: &down {summary: "The server does not answer scrapes, or has crashed"}

  - name: A server that resumed matches has crashed, unless it was suspended
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="a"}', values: 1x40}
      - {series: 'up{job="pitwall",instance="b"}', values: 1x40}
      - {series: 'process_start_time_seconds{job="pitwall",instance="a"}', values: 0x40}
      - {series: 'process_start_time_seconds{job="pitwall",instance="b"}', values: 0x40}
      - {series: 'pitwall_resumed_matches_total{job="pitwall",instance="a",cause="crash"}', values: 3x40}
      - {series: 'pitwall_resumed_matches_total{job="pitwall",instance="b",cause="suspend"}', values: 3x40}
    alert_rule_test:
      - alertname: PitwallDown
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: *down
      - {alertname: PitwallDown, eval_time: 16m, exp_alerts: []}

  - name: A pod that vanishes, busy or idle, is down for a while, and one that was stopped is not
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="healthy"}', values: 1x60}
      - {series: 'up{job="pitwall",instance="never-started"}', values: 0 0 stale}
      - {series: 'up{job="pitwall",instance="crashed"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="crashed",state="running"}', values: 3x10 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="crashed"}', values: 0x10 stale}
      - {series: 'up{job="pitwall",instance="crashed-idle"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="crashed-idle",state="running"}', values: 0x10 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="crashed-idle"}', values: 0x10 stale}
      - {series: 'up{job="pitwall",instance="crashed-draining"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="crashed-draining",state="running"}', values: 3x10 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="crashed-draining"}', values: 0x5 1x4 stale}
      - {series: 'up{job="pitwall",instance="drained"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="drained",state="running"}', values: 3x8 0 0 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="drained"}', values: 0x5 1x4 stale}
      - {series: 'up{job="pitwall",instance="drained-at-once"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="drained-at-once",state="running"}', values: 3x9 0 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="drained-at-once"}', values: 0x9 1 stale}
      - {series: 'up{job="pitwall",instance="scaled-away"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="scaled-away",state="running"}', values: 0x10 stale}
      - {series: 'pitwall_draining{job="pitwall",instance="scaled-away"}', values: 0x9 1 stale}
    alert_rule_test:
      - {alertname: PitwallDown, eval_time: 5m, exp_alerts: []}
      - alertname: PitwallDown
        eval_time: 8m
        exp_alerts:
          - {exp_labels: {severity: critical, job: pitwall, instance: crashed}, exp_annotations: *down}
          - {exp_labels: {severity: critical, job: pitwall, instance: crashed-idle}, exp_annotations: *down}
          - {exp_labels: {severity: critical, job: pitwall, instance: crashed-draining}, exp_annotations: *down}
      - {alertname: PitwallDown, eval_time: 25m, exp_alerts: []}

  - name: A server that crashes in mid-match and restarts between two scrapes is down for a while
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="a"}', values: 1x60}
      - {series: 'pitwall_replays_recovered_total{job="pitwall",instance="a"}', values: 0x9 2x50}
      - {series: 'process_start_time_seconds{job="pitwall",instance="a"}', values: 0x9 290x50}
    alert_rule_test:
      - {alertname: PitwallDown, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallDown
        eval_time: 8m
        exp_alerts:
          - {exp_labels: {severity: critical, job: pitwall, instance: a}, exp_annotations: *down}
      - {alertname: PitwallDown, eval_time: 25m, exp_alerts: []}

  - name: A fleet with no pod left is down
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="a"}', values: 1x10 stale}
      - {series: 'pitwall_matches{job="pitwall",instance="a",state="running"}', values: 0x10 stale}
    alert_rule_test:
      - alertname: PitwallDown
        eval_time: 30m
        exp_alerts:
          - {exp_labels: {severity: critical, job: pitwall}, exp_annotations: *down}

  - name: A hang fires at once
    interval: 30s
    input_series:
      - {series: 'pitwall_hung_threads{job="pitwall",instance="a"}', values: 0 0 1}
    alert_rule_test:
      - {alertname: PitwallThreadHung, eval_time: 30s, exp_alerts: []}
      - alertname: PitwallThreadHung
        eval_time: 1m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: {summary: A thread has stopped and its matches with it}

  - name: Late ticks fire at 2% and neither at 0.5% nor on an idle server
    interval: 30s
    input_series:
      - {series: 'pitwall_tick_lateness_seconds_bucket{job="pitwall",instance="a",le="0.008"}', values: 0+980x30}
      - {series: 'pitwall_tick_lateness_seconds_count{job="pitwall",instance="a"}', values: 0+1000x30}
      - {series: 'pitwall_tick_lateness_seconds_bucket{job="pitwall",instance="b",le="0.008"}', values: 0+995x30}
      - {series: 'pitwall_tick_lateness_seconds_count{job="pitwall",instance="b"}', values: 0+1000x30}
      - {series: 'pitwall_tick_lateness_seconds_bucket{job="pitwall",instance="c",le="0.008"}', values: 0+0x30}
      - {series: 'pitwall_tick_lateness_seconds_count{job="pitwall",instance="c"}', values: 0+0x30}
    alert_rule_test:
      - {alertname: PitwallTicksLate, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallTicksLate
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: {summary: Over 1% of ticks begin more than half a frame late}

  - name: Two lagging matches fire and one does not
    interval: 30s
    input_series:
      - {series: 'pitwall_simulation_lag_seconds_bucket{job="pitwall",instance="a",le="0.25"}', values: 0+14400x30}
      - {series: 'pitwall_simulation_lag_seconds_count{job="pitwall",instance="a"}', values: 0+18000x30}
      - {series: 'pitwall_simulation_lag_seconds_bucket{job="pitwall",instance="b",le="0.25"}', values: 0+0x30}
      - {series: 'pitwall_simulation_lag_seconds_count{job="pitwall",instance="b"}', values: 0+1800x30}
    alert_rule_test:
      - {alertname: PitwallSimulationLagging, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallSimulationLagging
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: Several matches are simulated over a quarter of a second behind their clocks}

  - name: Steady throttling fires and a single stall does not
    interval: 30s
    input_series:
      - {series: 'pitwall_cpu_throttled_seconds_total{job="pitwall",instance="a"}', values: 0+1x30}
      - {series: 'pitwall_cpu_throttled_seconds_total{job="pitwall",instance="b"}', values: 0x10 5x20}
    alert_rule_test:
      - {alertname: PitwallCpuThrottled, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallCpuThrottled
        eval_time: 7m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: The CPU quota holds the server back}

  - name: Tick load fires near its limit and not where there is none
    interval: 30s
    input_series:
      - {series: 'pitwall_tick_load{job="pitwall",instance="a"}', values: 0.75x30}
      - {series: 'pitwall_max_tick_load{job="pitwall",instance="a"}', values: 0.8x30}
      - {series: 'pitwall_tick_load{job="pitwall",instance="b"}', values: 0.6x30}
      - {series: 'pitwall_max_tick_load{job="pitwall",instance="b"}', values: 0.8x30}
      - {series: 'pitwall_tick_load{job="pitwall",instance="c"}', values: 0.75x30}
      - {series: 'pitwall_max_tick_load{job="pitwall",instance="c"}', values: 0x30}
    alert_rule_test:
      - {alertname: PitwallTickLoadHigh, eval_time: 9m, exp_alerts: []}
      - alertname: PitwallTickLoadHigh
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: The server is close to refusing matches for their load}

  - name: One full server is no alert until the only other one drains
    interval: 30s
    input_series:
      - {series: 'pitwall_matches{job="pitwall",instance="a",state="running"}', values: 40x60}
      - {series: 'pitwall_matches{job="pitwall",instance="a",state="finished"}', values: 900x60}
      - {series: 'pitwall_matches{job="pitwall",instance="b",state="running"}', values: 0x60}
      - {series: 'pitwall_max_matches{job="pitwall",instance="a"}', values: 40x60}
      - {series: 'pitwall_max_matches{job="pitwall",instance="b"}', values: 40x60}
      - {series: 'pitwall_draining{job="pitwall",instance="b"}', values: 0x24 1x36}
    alert_rule_test:
      - {alertname: PitwallSlotsRunningOut, eval_time: 11m, exp_alerts: []}
      - alertname: PitwallSlotsRunningOut
        eval_time: 25m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall}
            exp_annotations: {summary: Over 90% of all match slots are taken}

  - name: A large fleet that is 92% full is healthy for as long as it has its buffer
    interval: 30s
    input_series:
      - {series: 'pitwall_max_matches{job="pitwall",instance="1"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="1",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="2"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="2",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="3"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="3",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="4"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="4",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="5"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="5",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="6"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="6",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="7"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="7",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="8"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="8",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="9"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="9",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="10"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="10",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="11"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="11",state="running"}', values: 22x30 23x30}
      - {series: 'pitwall_max_matches{job="pitwall",instance="12"}', values: 24x60}
      - {series: 'pitwall_matches{job="pitwall",instance="12",state="running"}', values: 22x30 23x30}
    alert_rule_test:
      - {alertname: PitwallSlotsRunningOut, eval_time: 15m, exp_alerts: []}
      - alertname: PitwallSlotsRunningOut
        eval_time: 28m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall}
            exp_annotations: {summary: Over 90% of all match slots are taken}

  - name: A match in which two seats differ fires
    interval: 30s
    input_series:
      - {series: 'pitwall_desynced_matches_total{job="pitwall",instance="a"}', values: 0x9 1x60}
    alert_rule_test:
      - {alertname: PitwallDesyncs, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallDesyncs
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: {summary: Two or more players of one match disagreed with the server}
      - {alertname: PitwallDesyncs, eval_time: 25m, exp_alerts: []}

  - name: An internal error fires
    interval: 30s
    input_series:
      - {series: 'pitwall_internal_errors_total{job="pitwall",instance="a"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: PitwallInternalErrors, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallInternalErrors
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: {summary: A broken invariant ended a match}

  - name: A disk fault fires if it lasts
    interval: 30s
    input_series:
      - {series: 'pitwall_disk_fault{job="pitwall",instance="a",fault="full"}', values: 0 1x9}
      - {series: 'pitwall_disk_fault{job="pitwall",instance="a",fault="stalled"}', values: 0x3 1 0x9}
    alert_rule_test:
      - {alertname: PitwallDiskFault, eval_time: 1m, exp_alerts: []}
      - alertname: PitwallDiskFault
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a, fault: full}
            exp_annotations: {summary: The replay folder cannot be written}

  - name: A disk fires when it has hours left and not when it has days
    interval: 30s
    input_series:
      - {series: 'pitwall_disk_free_bytes{job="pitwall",instance="a"}', values: 3000-10x100}
      - {series: 'pitwall_disk_free_bytes{job="pitwall",instance="b"}', values: 90000-10x100}
    alert_rule_test:
      - {alertname: PitwallDiskFilling, eval_time: 20m, exp_alerts: []}
      - alertname: PitwallDiskFilling
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: The replay folder will be full within 4 hours}

  - name: A slow journal fires however Prometheus spells the bucket
    interval: 30s
    input_series:
      - {series: 'pitwall_journal_lag_seconds_bucket{job="pitwall",instance="a",le="1.0"}', values: 0+80x30}
      - {series: 'pitwall_journal_lag_seconds_count{job="pitwall",instance="a"}', values: 0+100x30}
      - {series: 'pitwall_journal_lag_seconds_bucket{job="pitwall",instance="b",le="1.0"}', values: 0+99x30}
      - {series: 'pitwall_journal_lag_seconds_count{job="pitwall",instance="b"}', values: 0+100x30}
    alert_rule_test:
      - {alertname: PitwallJournalLagging, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallJournalLagging
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: Records take over a second to reach the disk}

  - name: A lost replay fires
    interval: 30s
    input_series:
      - {series: 'pitwall_replay_failures_total{job="pitwall",instance="a"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: PitwallReplaysLost, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallReplaysLost
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a}
            exp_annotations: {summary: A match ended without its whole replay on disk}

  - name: A delivery fires once it is five minutes old
    interval: 30s
    input_series:
      - {series: 'pitwall_undelivered_age_seconds{job="pitwall",instance="a",queue="upload"}', values: 0+30x20}
    alert_rule_test:
      - {alertname: PitwallDeliveryStuck, eval_time: 5m, exp_alerts: []}
      - alertname: PitwallDeliveryStuck
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a, queue: upload}
            exp_annotations: {summary: A webhook or an upload has waited for over 5 minutes}

  - name: A move that keeps being retried fires, and one retry or a refused offer does not
    interval: 30s
    input_series:
      - {series: 'pitwall_moves_total{job="pitwall",instance="a",outcome="retried"}', values: 0x3 1+1x20}
      - {series: 'pitwall_moves_total{job="pitwall",instance="b",outcome="retried"}', values: 0x3 1x20}
      - {series: 'pitwall_moves_total{job="pitwall",instance="b",outcome="failed"}', values: 0+1x24}
    alert_rule_test:
      - {alertname: PitwallMoveStuck, eval_time: 3m30s, exp_alerts: []}
      - alertname: PitwallMoveStuck
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a, outcome: retried}
            exp_annotations: {summary: "A match is paused, because the server that it was handed to does not take it"}

  - name: An abandoned webhook fires and a retry does not
    interval: 30s
    input_series:
      - {series: 'pitwall_webhooks_total{job="pitwall",instance="a",outcome="retried"}', values: 0+1x20}
      - {series: 'pitwall_webhooks_total{job="pitwall",instance="a",outcome="abandoned"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: PitwallDeliveryAbandoned, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallDeliveryAbandoned
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a, outcome: abandoned}
            exp_annotations: {summary: A webhook or an upload was given up}

  - name: An abandoned upload fires and a retry does not
    interval: 30s
    input_series:
      - {series: 'pitwall_uploads_total{job="pitwall",instance="a",outcome="retried"}', values: 0+1x20}
      - {series: 'pitwall_uploads_total{job="pitwall",instance="a",outcome="abandoned"}', values: 0x9 1x9}
    alert_rule_test:
      - {alertname: PitwallDeliveryAbandoned, eval_time: 4m, exp_alerts: []}
      - alertname: PitwallDeliveryAbandoned
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: pitwall, instance: a, outcome: abandoned}
            exp_annotations: {summary: A webhook or an upload was given up}

  - name: Descriptors fire near their limit
    interval: 30s
    input_series:
      - {series: 'process_open_fds{job="pitwall",instance="a"}', values: 100x9 900x20}
      - {series: 'process_max_fds{job="pitwall",instance="a"}', values: 1024x30}
    alert_rule_test:
      - {alertname: PitwallDescriptorsRunningOut, eval_time: 9m, exp_alerts: []}
      - alertname: PitwallDescriptorsRunningOut
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: Over 80% of the descriptors are in use}

  - name: A sidecar that stays away fires and one that starts late does not
    interval: 30s
    input_series:
      - {series: 'pitwall_agones_failures_total{job="pitwall",instance="a"}', values: 0+30x20}
      - {series: 'pitwall_agones_failures_total{job="pitwall",instance="b"}', values: 0 10x20}
    alert_rule_test:
      - {alertname: PitwallAgonesFailing, eval_time: 2m, exp_alerts: []}
      - alertname: PitwallAgonesFailing
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: warning, job: pitwall, instance: a}
            exp_annotations: {summary: Calls to the Agones sidecar fail}

  - name: One lying client fires nothing
    interval: 30s
    input_series:
      - {series: 'up{job="pitwall",instance="a"}', values: 1x60}
      - {series: 'pitwall_desynced_matches_total{job="pitwall",instance="a"}', values: 0x60}
      - {series: 'pitwall_desyncs_total{job="pitwall",instance="a"}', values: 0+1000x60}
      - {series: 'pitwall_resyncs_total{job="pitwall",instance="a"}', values: 0+1000x60}
      - {series: 'pitwall_late_inputs_total{job="pitwall",instance="a"}', values: 0+1000x60}
      - {series: 'pitwall_player_drops_total{job="pitwall",instance="a"}', values: 0+1000x60}
      - {series: 'pitwall_slow_clients_total{job="pitwall",instance="a"}', values: 0+1000x60}
      - {series: 'pitwall_input_refusals_total{job="pitwall",instance="a",reason="too_fast"}', values: 0+1000x60}
      - {series: 'pitwall_handshake_rejections_total{job="pitwall",instance="a",reason="constants"}', values: 0+1000x60}
      - {series: 'pitwall_snapshot_rejections_total{job="pitwall",instance="a",reason="config"}', values: 0+1000x60}
      - {series: 'pitwall_datagrams_total{job="pitwall",instance="a",outcome="refused"}', values: 0+1000x60}
      - {series: 'pitwall_round_trip_seconds_sum{job="pitwall",instance="a"}', values: 0+1000x60}
    promql_expr_test:
      - {expr: 'count_over_time(ALERTS[30m])', eval_time: 30m, exp_samples: []}

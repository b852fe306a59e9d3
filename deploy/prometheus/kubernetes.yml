# For a Prometheus in the servers' namespace. The headless Service lists every pod.
rule_files:
  - alerts.yml

scrape_configs:
  - job_name: pitwall
    scrape_interval: 15s
    dns_sd_configs:
      - names: [pitwall]
        type: A
        port: 9777
        refresh_interval: 10s

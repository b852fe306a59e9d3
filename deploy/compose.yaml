# docker compose -f deploy/compose.yaml up --build
# The viewer is then at http://localhost:7780, and the dashboard at http://localhost:3000.
name: pitwall

x-program: &program
  build: ..
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]

services:
  server:
    <<: *program
    restart: unless-stopped
    environment:
      # Anyone who reaches the player ports gets a seat, so they are published on loopback only.
      PITWALL_OPEN_LOBBY: "true"
      # /v1 stays shut until this is set.
      PITWALL_ADMIN_TOKEN: ${PITWALL_ADMIN_TOKEN:-}
      PITWALL_LOG_FORMAT: json
      PITWALL_KEEP_REPLAYS_BYTES: "1000000000"
    # The server exits as soon as its races end. This outlasts the longest on a built-in track.
    stop_grace_period: 48h
    ports:
      - 127.0.0.1:7777:7777/tcp
      - 127.0.0.1:7777:7777/udp
      - 127.0.0.1:7780:7780
      - 127.0.0.1:9777:9777
    volumes:
      - server:/var/lib/pitwall

  # Each plays one match and exits, and is started again for the next.
  bots:
    <<: *program
    command: [bot, --connect, "server:7777"]
    restart: unless-stopped
    init: true
    deploy:
      replicas: 4
    healthcheck:
      disable: true
    depends_on:
      server:
        condition: service_healthy

  prometheus:
    image: prom/prometheus:v2.53.4
    restart: unless-stopped
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./prometheus/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./prometheus/alerts.yml:/etc/prometheus/alerts.yml:ro
      - prometheus:/prometheus

  grafana:
    image: grafana/grafana:11.6.0
    restart: unless-stopped
    environment:
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/pitwall.json
    ports:
      - 127.0.0.1:3000:3000
    volumes:
      - ./grafana/datasource.yaml:/etc/grafana/provisioning/datasources/pitwall.yaml:ro
      - ./grafana/provider.yaml:/etc/grafana/provisioning/dashboards/pitwall.yaml:ro
      - ./grafana/dashboard.json:/etc/grafana/dashboards/pitwall.json:ro
    depends_on: [prometheus]

volumes:
  server:
  prometheus:

apiVersion: 1
providers:
  - name: pitwall
    type: file
    options:
      path: /etc/grafana/dashboards

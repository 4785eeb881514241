apiVersion: 1
providers:
  - name: newsjury
    folder: newsjury
    type: file
    options:
      path: /etc/grafana/dashboards

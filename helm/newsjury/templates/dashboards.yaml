{{- if .Values.monitoring.dashboards.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "newsjury.metadata" (list $ "dashboards") | nindent 2 }}
    {{- with .Values.monitoring.dashboards.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
data:
  {{- /* The sidecar puts every ConfigMap's files into one folder, hence the prefix. */}}
  {{- range $path, $_ := .Files.Glob "files/dashboards/*.json" }}
  newsjury-{{ base $path }}: |
    {{- $.Files.Get $path | trim | nindent 4 }}
  {{- else }}
  {{- fail "files/dashboards must be a symbolic link to the dashboards in deploy/grafana" }}
  {{- end }}
{{- end }}

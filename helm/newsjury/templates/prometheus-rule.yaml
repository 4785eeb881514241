{{- $options := .Values.monitoring.prometheusRule }}
{{- if $options.enabled }}
{{- $job := include "newsjury.job" . }}
{{- $file := .Files.Get "files/alerts.yaml" | replace "job=\"newsjury\"" (printf "job=%q" $job) | fromYaml }}
{{- $unknown := $options.disabled }}
{{- $groups := list }}
{{- range required "files/alerts.yaml must be a symbolic link to the rules in deploy/prometheus" $file.groups }}
  {{- $rules := list }}
  {{- range .rules }}
    {{- $unknown = without $unknown .alert }}
    {{- /* Alertmanager routes by these, and `absent` and `sum` drop them. */}}
    {{- $_ := merge .labels (dict "namespace" $.Release.Namespace "job" $job) }}
    {{- if $options.repositoryUrl }}
      {{- $_ := set .annotations "runbook_url" (printf "%s/%s" (trimSuffix "/" $options.repositoryUrl) .annotations.runbook) }}
    {{- end }}
    {{- if not (has .alert $options.disabled) }}{{ $rules = append $rules . }}{{ end }}
  {{- end }}
  {{- $groups = append $groups (set . "rules" $rules) }}
{{- end }}
{{- with $unknown }}{{ fail (printf "monitoring.prometheusRule.disabled: no alert is called %s" (first .)) }}{{ end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "newsjury.metadata" (list $ "rules") | nindent 2 }}
    {{- with $options.labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}

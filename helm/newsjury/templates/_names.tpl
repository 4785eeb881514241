{{/* Short enough to leave room for an agent's name, and for the prefix that KEDA adds. */}}
{{- define "newsjury.name" -}}
{{- ternary .Release.Name (printf "%s-newsjury" .Release.Name) (contains "newsjury" .Release.Name) | trunc 32 | trimSuffix "-" }}
{{- end }}

{{- define "newsjury.selector" -}}
app.kubernetes.io/name: newsjury
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "newsjury.labels" -}}
{{ include "newsjury.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ printf "%s-%s" .Chart.Name .Chart.Version | replace "+" "_" }}
{{- end }}

{{/* The next three take (list $ COMPONENT). */}}
{{- define "newsjury.componentSelector" -}}
{{ include "newsjury.selector" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "newsjury.componentLabels" -}}
{{ include "newsjury.labels" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* It ends with the labels, so that more can follow. */}}
{{- define "newsjury.metadata" -}}
name: {{ include "newsjury.name" (first .) }}-{{ last . }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "newsjury.componentLabels" . | nindent 2 }}
{{- end }}

{{/* Prometheus's `job` label, which keeps two releases apart. */}}
{{- define "newsjury.job" -}}
{{ .Release.Namespace }}/{{ .Release.Name }}
{{- end }}

{{- define "newsjury.tokenSecret" -}}
{{ .Values.api.token.existingSecret | default (printf "%s-api" (include "newsjury.name" .)) }}
{{- end }}

{{/* With the namespace, since KEDA connects from its own. */}}
{{- define "newsjury.kafkaBootstrap" -}}
{{ .Values.kafka.bootstrap | default (printf "%s-kafka.%s.svc:9092" (include "newsjury.name" .) .Release.Namespace) }}
{{- end }}

{{- $commands := dict "test-doctor" (list "doctor" "--format" "table") }}
{{- with .Values.test.reviewTicker }}
{{- $_ := set $commands "test-review" (list "analyze" . "--format" "table") }}
{{- end }}
{{- $hook := dict "helm.sh/hook" "test" "helm.sh/hook-delete-policy" "before-hook-creation" }}
{{- range $component, $args := $commands }}
{{- $workload := set (deepCopy $.Values.defaults) "args" $args }}
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ include "newsjury.name" $ }}-{{ $component }}
  namespace: {{ quote $.Release.Namespace }}
  {{- include "newsjury.podMetadata" (list $ $component $workload $hook) | nindent 2 }}
spec:
  restartPolicy: Never
  {{- include "newsjury.pod" (list $ $workload) | nindent 2 }}
{{- end }}

{{- if .Values.topicsJob.enabled }}
{{- $wait := int .Values.topicsJob.waitSeconds }}
{{- $workload := set (deepCopy .Values.defaults) "args" (list "topics" "create" "--wait" (toString $wait)) }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "newsjury.metadata" (list $ "topics") | nindent 2 }}
  annotations:
    # Before anything changes, so that a wrong address or login stops the release. The trial
    # Kafka exists only afterwards.
    helm.sh/hook: {{ ternary "post-install,post-upgrade" "pre-install,pre-upgrade" (empty .Values.kafka.bootstrap) }}
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    metadata:
      {{- include "newsjury.podMetadata" (list $ "topics" $workload dict) | nindent 6 }}
    spec:
      restartPolicy: Never
      {{- include "newsjury.pod" (list $ $workload) | nindent 6 }}
{{- end }}

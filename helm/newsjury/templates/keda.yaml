{{- if .Values.keda.enabled }}
{{- $sasl := .Values.kafka.sasl }}
{{- $tls := (include "newsjury.certificates" . | fromJson).kafka }}
{{- $prefix := .Values.settings.topic_prefix }}
{{- $mechanisms := dict "SCRAM-SHA-512" "scram_sha512" "SCRAM-SHA-256" "scram_sha256" "PLAIN" "plaintext" }}

{{- if or $sasl.existingSecret $tls }}
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  {{- include "newsjury.metadata" (list $ "kafka") | nindent 2 }}
spec:
  secretTargetRef:
    {{- with $sasl.existingSecret }}
    - {parameter: username, name: {{ quote . }}, key: {{ quote $sasl.usernameKey }}}
    - {parameter: password, name: {{ quote . }}, key: {{ quote $sasl.passwordKey }}}
    {{- end }}
    {{- range $part, $key := ($tls).keys }}
    - {parameter: {{ $part }}, name: {{ quote $tls.secret }}, key: {{ quote $key }}}
    {{- end }}
{{- end }}

{{- range $component, $workload := include "newsjury.workloads" . | fromJson }}
{{- if $workload.scaled }}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "newsjury.metadata" (list $ $component) | nindent 2 }}
spec:
  scaleTargetRef:
    name: {{ include "newsjury.name" $ }}-{{ $component }}
  minReplicaCount: {{ int $workload.replicas }}
  # A replica without a partition would do nothing.
  maxReplicaCount: {{ max $workload.replicas $.Values.settings.partitions }}
  advanced:
    horizontalPodAutoscalerConfig:
      behavior:
        scaleDown: {stabilizationWindowSeconds: {{ int $.Values.keda.scaleDownAfterSeconds }}}
  triggers:
    {{- range $workload.lagGroups }}
    - type: kafka
      metadata:
        bootstrapServers: {{ include "newsjury.kafkaBootstrap" $ | quote }}
        consumerGroup: "{{ $prefix }}{{ . }}"
        topic: "{{ $prefix }}items"
        lagThreshold: "{{ int $.Values.keda.lagThreshold }}"
        offsetResetPolicy: earliest
        # Kafka 4 supports clients from 2.1 on, and KEDA speaks 1.0 by default.
        version: 2.8.0
        tls: {{ ternary "enable" "disable" $.Values.kafka.tls.enabled }}
        sasl: {{ if $sasl.existingSecret }}{{ get $mechanisms $sasl.mechanism }}{{ else }}none{{ end }}
      {{- if or $sasl.existingSecret $tls }}
      authenticationRef:
        name: {{ include "newsjury.name" $ }}-kafka
      {{- end }}
    {{- end }}
{{- end }}
{{- end }}
{{- end }}

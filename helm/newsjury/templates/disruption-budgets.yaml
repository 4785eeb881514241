{{- range $component, $workload := include "newsjury.workloads" . | fromJson }}
{{- if or $workload.scaled (gt (int $workload.replicas) 1) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "newsjury.metadata" (list $ $component) | nindent 2 }}
spec:
  maxUnavailable: 1
  # While Kafka is away no pod is ready, which must not block a node's drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "newsjury.componentSelector" (list $ $component) | nindent 6 }}
{{- end }}
{{- end }}

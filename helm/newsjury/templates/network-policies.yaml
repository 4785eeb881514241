{{- if .Values.networkPolicy.enabled }}
{{- $policy := .Values.networkPolicy }}
{{- $release := dict "matchLabels" (include "newsjury.selector" . | fromYaml) }}
{{- $ownPods := list (dict "podSelector" $release) }}

{{- /* A rule without peers would admit everyone, so an empty list gets no rule. */}}
{{- $metrics := ternary list (list (dict "from" $policy.metricsFrom "ports" (list (dict "port" 9410)))) (empty $policy.metricsFrom) }}
{{- $doors := dict "api" (list 8080 $policy.apiFrom) }}
{{- if not .Values.kafka.bootstrap }}{{ $_ := set $doors "kafka" (list 9092 (concat $ownPods $policy.trialKafkaFrom)) }}{{ end }}
{{- if not .Values.redis.url }}{{ $_ := set $doors "redis" (list 6379 $ownPods) }}{{ end }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "newsjury.metadata" (list $ "base") | nindent 2 }}
spec:
  podSelector: {{ toJson $release }}
  policyTypes: [Ingress{{ if $policy.egress.enabled }}, Egress{{ end }}]
  ingress: {{ toJson $metrics }}
  {{- if $policy.egress.enabled }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: {{ toJson $ownPods }}
    {{- range $policy.egress.servers }}
    - {{ toJson . }}
    {{- end }}
  {{- end }}

{{- range $component, $door := $doors }}
{{- with last $door }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "newsjury.metadata" (list $ $component) | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "newsjury.componentSelector" (list $ $component) | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from: {{ toJson . }}
      ports: [{port: {{ first $door }}}]
{{- end }}
{{- end }}

{{- $reaching := list }}
{{- range $component, $workload := include "newsjury.workloads" . | fromJson }}
{{- if $workload.reachesOutside }}{{ $reaching = append $reaching $component }}{{ end }}
{{- end }}
{{- if and $policy.egress.enabled $reaching }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "newsjury.metadata" (list $ "outside") | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{ toJson $release.matchLabels }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: In, values: {{ toJson $reaching }}}
  policyTypes: [Egress]
  egress: {{ toJson $policy.egress.outside }}
{{- end }}
{{- end }}

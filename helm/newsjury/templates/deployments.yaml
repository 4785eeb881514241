{{- range $component, $workload := include "newsjury.workloads" . | fromJson }}
{{- $selector := include "newsjury.componentSelector" (list $ $component) }}
{{- $isApi := eq $component "api" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "newsjury.metadata" (list $ $component) | nindent 2 }}
spec:
  {{- if not $workload.scaled }}
  replicas: {{ int $workload.replicas }}
  {{- end }}
  revisionHistoryLimit: 3
  strategy:
    # A new pod reads the market data before it is ready, and the old one works until then.
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      {{- include "newsjury.podMetadata" (list $ $component $workload dict) | nindent 6 }}
    spec:
      # A service takes up to 20 s to confirm its work.
      terminationGracePeriodSeconds: 30
      topologySpreadConstraints:
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- $selector | nindent 14 }}
        {{- end }}
      {{- include "newsjury.pod" (list $ $workload) | nindent 6 }}
            - {name: NEWSJURY_OPS_HOST, value: 0.0.0.0}
            - {name: NEWSJURY_OPS_PORT, value: "9410"}
            {{- if $isApi }}
            - {name: NEWSJURY_API_HOST, value: 0.0.0.0}
            - {name: NEWSJURY_API_PORT, value: "8080"}
            - name: NEWSJURY_API_TOKEN
              valueFrom:
                secretKeyRef:
                  name: {{ include "newsjury.tokenSecret" $ | quote }}
                  key: {{ quote $.Values.api.token.key }}
          lifecycle:
            # Requests keep coming until every node has heard that the pod is leaving.
            preStop:
              exec: {command: [sleep, "5"]}
            {{- end }}
          ports:
            - {name: ops, containerPort: 9410}
            {{- if $isApi }}
            - {name: http, containerPort: 8080}
            {{- end }}
          startupProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: ops}
            periodSeconds: 15
            timeoutSeconds: 10
          readinessProbe:
            httpGet: {path: /readyz, port: ops}
            periodSeconds: 5
            timeoutSeconds: 5
{{- end }}

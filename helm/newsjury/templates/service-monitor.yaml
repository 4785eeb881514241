{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
# It lists only the pods that have a port called `ops`.
apiVersion: v1
kind: Service
metadata:
  {{- include "newsjury.metadata" (list $ "metrics") | nindent 2 }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    {{- include "newsjury.selector" $ | nindent 4 }}
  ports:
    - {name: ops, port: 9410, targetPort: ops}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "newsjury.metadata" (list $ "metrics") | nindent 2 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "newsjury.componentSelector" (list $ "metrics") | nindent 6 }}
  endpoints:
    - port: ops
      interval: {{ .interval }}
      relabelings:
        - action: replace
          targetLabel: job
          replacement: {{ include "newsjury.job" $ | quote }}
        - action: replace
          targetLabel: component
          sourceLabels: [__meta_kubernetes_pod_label_app_kubernetes_io_component]
        # The operator's own `service` would displace that of newsjury_dead_letters_total.
        - action: labeldrop
          regex: service
{{- end }}
{{- end }}

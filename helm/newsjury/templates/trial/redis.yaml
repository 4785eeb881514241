{{- if not .Values.redis.url }}
{{- $selector := include "newsjury.componentSelector" (list $ "redis") }}
apiVersion: v1
kind: Service
metadata:
  {{- include "newsjury.metadata" (list $ "redis") | nindent 2 }}
spec:
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "newsjury.metadata" (list $ "redis") | nindent 2 }}
spec:
  # Two at once would be two different caches behind one name.
  strategy: {type: Recreate}
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
    spec:
      {{- include "newsjury.isolation" . | nindent 6 }}
      securityContext: {{ toJson .Values.defaults.podSecurityContext }}
      containers:
        - name: redis
          image: {{ quote .Values.trial.redis.image }}
          # It saves nothing: the synthesizer refills it from Kafka.
          args: [redis-server, --save, ""]
          resources: {{ toJson .Values.trial.redis.resources }}
          securityContext: {{ toJson .Values.defaults.securityContext }}
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: redis}
{{- end }}

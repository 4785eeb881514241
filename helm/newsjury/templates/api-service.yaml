apiVersion: v1
kind: Service
metadata:
  {{- include "newsjury.metadata" (list $ "api") | nindent 2 }}
  {{- with .Values.api.service.annotations }}
  annotations: {{ toJson . }}
  {{- end }}
spec:
  type: {{ .Values.api.service.type }}
  selector:
    {{- include "newsjury.componentSelector" (list $ "api") | nindent 4 }}
  ports:
    - {name: http, port: {{ int .Values.api.service.port }}, targetPort: http}

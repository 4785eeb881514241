{{- if not .Values.api.token.existingSecret }}
{{- $key := .Values.api.token.key }}
{{- $installed := lookup "v1" "Secret" .Release.Namespace (include "newsjury.tokenSecret" .) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "newsjury.metadata" (list $ "api") | nindent 2 }}
data:
  {{ quote $key }}: {{ dig "data" $key (randAlphaNum 40 | b64enc) $installed | quote }}
{{- end }}

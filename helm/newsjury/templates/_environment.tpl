{{/* The variables of every pod that runs newsjury. They are in the pod, so a change rolls it. */}}
{{- define "newsjury.env" -}}
{{- $kafka := .Values.kafka }}
{{- $redis := .Values.redis -}}
- {name: NEWSJURY_KAFKA_BOOTSTRAP, value: {{ include "newsjury.kafkaBootstrap" . | quote }}}
- name: NEWSJURY_KAFKA_SECURITY_PROTOCOL
  value: {{ if $kafka.sasl.existingSecret }}SASL_{{ end }}{{ ternary "SSL" "PLAINTEXT" $kafka.tls.enabled }}
- {name: NEWSJURY_REDIS_URL, value: {{ $redis.url | default (printf "redis://%s-redis:6379/0" (include "newsjury.name" .)) | quote }}}
{{- if $kafka.sasl.existingSecret }}
- {name: NEWSJURY_KAFKA_SASL_MECHANISM, value: {{ $kafka.sasl.mechanism }}}
{{- end }}
{{- range $server, $login := dict "KAFKA" $kafka.sasl "REDIS" $redis.auth }}
{{- range $part, $key := dict "USERNAME" $login.usernameKey "PASSWORD" $login.passwordKey }}
{{- if and $login.existingSecret $key }}
- name: NEWSJURY_{{ $server }}_{{ $part }}
  valueFrom:
    secretKeyRef: {name: {{ quote $login.existingSecret }}, key: {{ quote $key }}}
{{- end }}
{{- end }}
{{- end }}
{{- range $server, $tls := include "newsjury.certificates" . | fromJson }}
{{- range $part, $_ := $tls.keys }}
- {name: NEWSJURY_{{ upper $server }}_{{ upper $part }}_FILE, value: /etc/newsjury/{{ $server }}/{{ $part }}.pem}
{{- end }}
{{- end }}
{{- range $name, $value := .Values.settings }}
{{- if not (kindIs "invalid" $value) }}
- {name: NEWSJURY_{{ upper $name }}, value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}}
{{- end }}
{{- end }}
{{- end }}

{{/* By server, as JSON: the Secret with its PEM files, and the keys of `ca`, `cert` and `key`. */}}
{{- define "newsjury.certificates" -}}
{{- $servers := dict }}
{{- range $server, $tls := dict "kafka" .Values.kafka.tls "redis" .Values.redis.tls }}
  {{- $keys := dict }}
  {{- range $part, $key := dict "ca" $tls.caKey "cert" $tls.certKey "key" $tls.privateKeyKey }}
    {{- if $key }}{{ $_ := set $keys $part $key }}{{ end }}
  {{- end }}
  {{- if and $tls.existingSecret $keys }}
    {{- $_ := set $servers $server (dict "secret" $tls.existingSecret "keys" $keys) }}
  {{- end }}
{{- end }}
{{- toJson $servers }}
{{- end }}

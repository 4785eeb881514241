{{- /* Refuses values that would install and then not work, or not be safe. */}}
{{- $kafka := .Values.kafka }}
{{- $redis := .Values.redis }}

{{- range $name, $_ := .Values.settings }}
  {{- if regexMatch "^(kafka_|ops_|redis_(url|username|password|.*_file)$|api_(host|port|token)$)" $name }}
    {{- fail (printf "settings.%s: the chart sets it; see the values kafka, redis and api" $name) }}
  {{- else if regexMatch "(api_key|secret|secret_key|token|password|webhook_url)$" $name }}
    {{- fail (printf "settings.%s would be readable in every pod's spec: put NEWSJURY_%s in a Secret, and name that in a service's `secrets`" $name (upper $name)) }}
  {{- end }}
{{- end }}

{{- if not $kafka.bootstrap }}
  {{- if or $kafka.tls.enabled $kafka.sasl.existingSecret }}
    {{- fail "kafka.bootstrap is empty, and the trial Kafka has neither TLS nor SASL" }}
  {{- else if gt (int .Values.settings.replication_factor) 1 }}
    {{- fail "kafka.bootstrap is empty, and the trial Kafka has one broker: settings.replication_factor must be 1" }}
  {{- end }}
{{- end }}
{{- if and $kafka.tls.existingSecret (not $kafka.tls.enabled) }}
  {{- fail "kafka.tls.existingSecret would be ignored: set kafka.tls.enabled" }}
{{- end }}

{{- if contains "@" $redis.url }}
  {{- fail "redis.url would show its login in every pod's spec: use redis.auth.existingSecret" }}
{{- else if and $redis.auth.existingSecret (not $redis.url) }}
  {{- fail "redis.url is empty, and the trial Redis has no login" }}
{{- else if and $redis.tls.existingSecret (not (hasPrefix "rediss://" $redis.url)) }}
  {{- fail "redis.tls.existingSecret would be ignored: redis.url must start with rediss://" }}
{{- end }}

{{- with .Values.networkPolicy }}
  {{- if and .enabled .egress.enabled (or $kafka.bootstrap $redis.url) (not .egress.servers) }}
    {{- fail "networkPolicy.egress.servers is empty, so no pod could reach your Kafka or Redis" }}
  {{- end }}
{{- end }}

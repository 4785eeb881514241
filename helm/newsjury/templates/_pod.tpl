{{/*
The spec of a pod that runs newsjury. Takes (list $ WORKLOAD), where the workload has `args`.
It ends inside the container's `env`, so that more variables and then more fields can follow.
*/}}
{{- define "newsjury.pod" -}}
{{- $ := first . }}
{{- $workload := last . }}
{{- $image := $.Values.image }}
{{- $certificates := include "newsjury.certificates" $ | fromJson -}}
{{ include "newsjury.isolation" $ }}
securityContext: {{ toJson $workload.podSecurityContext }}
{{- range $field := list "serviceAccountName" "priorityClassName" "nodeSelector" "tolerations" "affinity" }}
{{- with get $workload $field }}
{{ $field }}: {{ toJson . }}
{{- end }}
{{- end }}
volumes:
  - name: tmp
    emptyDir: {sizeLimit: 256Mi}
  {{- range $server, $tls := $certificates }}
  - name: {{ $server }}-tls
    secret:
      secretName: {{ quote $tls.secret }}
      defaultMode: 288 # 0440
      items:
        {{- range $part, $key := $tls.keys }}
        - {key: {{ quote $key }}, path: {{ $part }}.pem}
        {{- end }}
  {{- end }}
  {{- range $workload.extraVolumes }}
  - {{ toJson . }}
  {{- end }}
containers:
  - name: newsjury
    image: "{{ $image.repository }}{{ with $image.digest }}@{{ . }}{{ else }}:{{ $image.tag | default $.Chart.AppVersion }}{{ end }}"
    imagePullPolicy: {{ $image.pullPolicy }}
    args: {{ toJson $workload.args }}
    resources: {{ toJson $workload.resources }}
    securityContext: {{ toJson $workload.securityContext }}
    terminationMessagePolicy: FallbackToLogsOnError
    volumeMounts:
      - {name: tmp, mountPath: /tmp}
      {{- range $server, $_ := $certificates }}
      - {name: {{ $server }}-tls, mountPath: /etc/newsjury/{{ $server }}, readOnly: true}
      {{- end }}
      {{- range $workload.extraVolumeMounts }}
      - {{ toJson . }}
      {{- end }}
    {{- with $workload.secrets }}
    envFrom:
      {{- range . }}
      - secretRef: {name: {{ quote . }}}
      {{- end }}
    {{- end }}
    env:
      {{- include "newsjury.env" $ | nindent 6 }}
      {{- range $workload.extraEnv }}
      - {{ toJson . }}
      {{- end }}
{{- end }}

{{/* For every pod of the release. */}}
{{- define "newsjury.isolation" -}}
automountServiceAccountToken: false
{{- /* Or a Service called newsjury-api would set NEWSJURY_API_PORT to a URL. */}}
enableServiceLinks: false
{{- with .Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}

{{/* The labels and annotations of a pod. Takes (list $ COMPONENT WORKLOAD ANNOTATIONS). */}}
{{- define "newsjury.podMetadata" -}}
{{- $workload := index . 2 -}}
labels:
  {{- include "newsjury.componentLabels" (slice . 0 2) | nindent 2 }}
  {{- with $workload.podLabels }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- with merge (last .) $workload.podAnnotations }}
annotations:
  {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- if not .Values.kafka.bootstrap }}
{{- $kafka := .Values.trial.kafka }}
{{- $selector := include "newsjury.componentSelector" (list $ "kafka") }}
apiVersion: v1
kind: Service
metadata:
  {{- include "newsjury.metadata" (list $ "kafka") | nindent 2 }}
spec:
  clusterIP: None
  # The broker looks up its own name before it is ready.
  publishNotReadyAddresses: true
  selector:
    {{- $selector | nindent 4 }}
  ports:
    - {name: kafka, port: 9092}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "newsjury.metadata" (list $ "kafka") | nindent 2 }}
spec:
  serviceName: {{ include "newsjury.name" . }}-kafka
  selector:
    matchLabels:
      {{- $selector | nindent 6 }}
  template:
    metadata:
      labels:
        {{- $selector | nindent 8 }}
    spec:
      {{- include "newsjury.isolation" . | nindent 6 }}
      terminationGracePeriodSeconds: 60
      securityContext: {{ merge (dict "runAsUser" 1000 "runAsGroup" 1000 "fsGroup" 1000) .Values.defaults.podSecurityContext | toJson }}
      containers:
        - name: kafka
          image: {{ quote $kafka.image }}
          resources: {{ toJson $kafka.resources }}
          # The image writes its configuration beside its program.
          securityContext: {{ omit .Values.defaults.securityContext "readOnlyRootFilesystem" | toJson }}
          env:
            - {name: CLUSTER_ID, value: bmV3c2p1cnktdHJpYWwtMQ}
            - {name: KAFKA_NODE_ID, value: "1"}
            - {name: KAFKA_PROCESS_ROLES, value: "broker,controller"}
            - {name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@127.0.0.1:9093"}
            - {name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER}
            - {name: KAFKA_LISTENERS, value: "PLAINTEXT://:9092,CONTROLLER://127.0.0.1:9093"}
            - {name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://{{ include "newsjury.kafkaBootstrap" . }}"}
            # Not the volume's root, where Kafka would take lost+found for a topic.
            - {name: KAFKA_LOG_DIRS, value: /var/lib/kafka/data/topics}
            - {name: KAFKA_AUTO_CREATE_TOPICS_ENABLE, value: "false"}
            - {name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1"}
            - {name: KAFKA_HEAP_OPTS, value: -Xms256m -Xmx768m}
          ports:
            - {name: kafka, containerPort: 9092}
          readinessProbe:
            tcpSocket: {port: kafka}
          volumeMounts:
            - {name: data, mountPath: /var/lib/kafka/data}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $kafka.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ quote $kafka.storage }}}
{{- end }}

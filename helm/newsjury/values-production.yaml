# A start for production: copy it, and put in your addresses and the names of your Secrets.
# It needs three brokers, the Prometheus Operator and KEDA.

image:
  repository: registry.example.com/newsjury

settings:
  # Choose it before the first install: the topics are created with this many.
  partitions: 6
  replication_factor: 3
  # The default of 8 s suits one machine. Across zones it would cause needless rebalances.
  session_timeout_ms: 15000

kafka:
  bootstrap: kafka-0.example.com:9093,kafka-1.example.com:9093,kafka-2.example.com:9093
  sasl:
    existingSecret: kafka-login
  tls:
    enabled: true
    existingSecret: kafka-ca

redis:
  url: rediss://redis.example.com:6379/0
  auth:
    existingSecret: redis-login

api:
  token:
    existingSecret: newsjury-token

defaults:
  replicas: 2
  resources:
    requests: {cpu: 100m, memory: 512Mi}

services:
  ingest:
    resources:
      requests: {cpu: 500m, memory: 768Mi}
  synthesizer:
    resources:
      requests: {cpu: 500m}
  alerts:
    secrets: [newsjury-alert-destinations]
  feeds:
    secrets: [newsjury-feed-keys]

agents:
  defaults:
    resources:
      requests: {cpu: 250m}
  groups:
    news:
      members: [signalscope, macromind, sectorscan, sentimentpulse, policyradar, news_sentiment]
      # For a language model or web search, add these:
      # reachesOutside: true
      # secrets: [newsjury-model-keys]
    prices:
      members: [technical, volume_flow, risk, catalyst]
    companies:
      members: [fundamental, smart_money, broker_intel]

test:
  reviewTicker: ""

networkPolicy:
  apiFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: ingress}
  metricsFrom:
    - namespaceSelector:
        matchLabels: {kubernetes.io/metadata.name: monitoring}
  egress:
    enabled: true
    servers:
      # Narrow it with `to`.
      - ports: [{port: 9093}, {port: 6379}]

monitoring:
  serviceMonitor: {enabled: true}
  prometheusRule: {enabled: true}
  dashboards: {enabled: true}

keda:
  enabled: true

# For each alert: series that raise it within `after`, the alert that results, and series close to
# them that must not. Samples are a minute apart, in promtool's notation; `job` is added to each.
NewsjuryIngestDown:
  after: 6m
  fires:
    newsjury_ready{component="ingest"}: 0x10
    newsjury_ready{component="api"}: 1x10
  summary: No replica of ingest is ready, so no news is read.
  quiet:
    newsjury_ready{component="ingest", instance="a"}: 0x10
    newsjury_ready{component="ingest", instance="b"}: 1x10

NewsjurySynthesizerDown:
  after: 7m
  fires:
    newsjury_ready{component="synthesizer"}: 1 stale
  summary: No replica of the synthesizer is ready, so no signal is published.
  quiet:
    newsjury_ready{component="synthesizer"}: 1 1 1 1 1 stale 0 1

NewsjuryProcessDown:
  after: 4m
  fires:
    up{component="agent-risk", instance="a"}: 1 0x5
  labels: {job: newsjury, component: agent-risk, instance: a}
  summary: agent-risk does not answer at a.
  quiet:
    up{component="agent-risk", instance="a"}: 1 1 1 0 0

NewsjuryProcessNotReady:
  after: 10m
  fires:
    newsjury_ready{component="ledger", instance="a"}: 0x10
  labels: {job: newsjury, component: ledger, instance: a}
  summary: ledger runs at a, but is not ready.
  quiet:
    newsjury_ready{component="ledger", instance="a"}: 0x5 1x5

NewsjuryProcessRestarting:
  after: 5m
  fires:
    process_start_time_seconds{component="api"}: 1 1 2 3 4 5
  labels: {job: newsjury, component: api}
  summary: api has restarted 4 times in 30 minutes.
  quiet:
    process_start_time_seconds{component="api"}: 1 1 1 2 2 2

NewsjuryPipelineStalled:
  after: 10m
  fires:
    newsjury_consumer_lag{consumer="synthesizer", component="ingest"}: 40x10
    newsjury_consumer_lag{consumer="synthesizer", component="synthesizer"}: 40x10
    newsjury_signals_total{urgency="FYI"}: 0 5 9x8
  labels: {job: newsjury}
  summary: 40 items wait, and no signal is published.
  quiet:
    newsjury_consumer_lag{consumer="synthesizer"}: 40x10
    newsjury_signals_total{urgency="FYI"}: 0+5x10

NewsjuryBacklog:
  after: 10m
  fires:
    newsjury_consumer_lag{consumer="ingest"}: 25000x10
  labels: {job: newsjury}
  summary: 25k stories wait on the news topic.
  quiet:
    newsjury_consumer_lag{consumer="ingest", component="ingest"}: 800x10
    newsjury_consumer_lag{consumer="ingest", component="synthesizer"}: 800x10

NewsjurySlowSignals:
  after: 20m
  fires:
    newsjury_signal_seconds_bucket{le="2.5"}: 0+50x20
    newsjury_signal_seconds_bucket{le="5.0"}: 0+100x20
    newsjury_signal_seconds_bucket{le="+Inf"}: 0+100x20
  labels: {job: newsjury}
  summary: One signal in ten takes over 4.5s.
  quiet:
    newsjury_signal_seconds_bucket{le="2.5"}: 0+95x20
    newsjury_signal_seconds_bucket{le="5.0"}: 0+100x20
    newsjury_signal_seconds_bucket{le="+Inf"}: 0+100x20

NewsjuryAgentTimingOut:
  after: 20m
  fires:
    newsjury_agent_timeouts_total{agent="risk"}: 0+5x20
    newsjury_agent_timeouts_total{agent="technical"}: 0x20
    newsjury_signals_total{urgency="FYI"}: 0+10x20
  labels: {job: newsjury, agent: risk}
  summary: 50% of signals go without risk.
  quiet:
    newsjury_agent_timeouts_total{agent="risk"}: 0+5x20
    newsjury_signals_total{urgency="FYI"}: 0+100x20

NewsjuryAgentFailing:
  after: 20m
  fires:
    newsjury_agent_results_total{agent="risk", status="failed"}: 0+1x20
    newsjury_agent_results_total{agent="risk", status="ok"}: 0+3x20
  labels: {job: newsjury, agent: risk}
  summary: risk fails on 25% of items.
  quiet:
    newsjury_agent_results_total{agent="risk", status="failed"}: 0+1x20
    newsjury_agent_results_total{agent="risk", status="abstained"}: 0+30x20

NewsjuryModelNotUsed:
  after: 20m
  fires:
    newsjury_llm_readings_total{outcome="over_budget"}: 0+3x20
    newsjury_llm_readings_total{outcome="ok"}: 0+1x20
  labels: {job: newsjury, outcome: over_budget}
  summary: "75% of readings go without the language model: over_budget."
  quiet:
    newsjury_llm_readings_total{outcome="timeout"}: 0+1x20
    newsjury_llm_readings_total{outcome="ok"}: 0+9x20

NewsjuryDeadLetters:
  after: 40m
  fires:
    newsjury_dead_letters_total{service="ingest"}: 0x30 1x10
  labels: {job: newsjury, service: ingest}
  summary: ingest has written dead letters in the last 30 minutes.
  quiet:
    newsjury_dead_letters_total{service="ingest"}: 0 1x40

NewsjuryCacheDown:
  after: 4m
  fires:
    newsjury_cache_up{component="synthesizer"}: 1x5
    newsjury_api_cache_up{component="api"}: 1 0x5
  labels: {job: newsjury, component: api}
  summary: api cannot reach Redis. Signals still flow to Kafka.
  quiet:
    newsjury_cache_up{component="synthesizer"}: 1 0 0 1 1

NewsjuryCacheBehind:
  after: 15m
  fires:
    newsjury_cache_lag{}: 3000x15
  labels: {job: newsjury}
  summary: The API lacks the newest 3k signals.
  quiet:
    newsjury_cache_lag{}: 3000-200x15

NewsjuryAlertsNotDelivered:
  after: 15m
  fires:
    newsjury_alerts_active{instance="a"}: 1x15
    newsjury_alerts_pending{instance="a", destination="desk"}: 3x15
    newsjury_alerts_total{instance="a", destination="desk", outcome="delivered"}: 7x15
    newsjury_alerts_total{instance="a", destination="mail", outcome="delivered"}: 0+1x15
  labels: {job: newsjury, destination: desk}
  summary: 3 alerts wait for desk, which takes none.
  quiet:
    newsjury_alerts_active{instance="a"}: 1x15
    newsjury_alerts_pending{instance="a", destination="mail"}: 3x15
    newsjury_alerts_total{instance="a", destination="mail", outcome="delivered"}: 0+1x15
    newsjury_alerts_active{instance="standby"}: 0x15
    newsjury_alerts_pending{instance="standby", destination="desk"}: 3x15

NewsjuryReaderBehind:
  after: 15m
  fires:
    newsjury_ledger_active{component="ledger"}: 1x15
    newsjury_ledger_lag{component="ledger"}: 2000x15
  labels: {job: newsjury, component: ledger}
  summary: ledger has 2k signals yet to read.
  quiet:
    newsjury_alerts_active{component="alerts"}: 0x15
    newsjury_alerts_lag{component="alerts"}: 2000x15

NewsjuryPricesStale:
  after: 30m
  fires:
    newsjury_data_age_seconds{kind="bars"}: 518400x30
  labels: {job: newsjury}
  summary: The newest price of any ticker is 6d 0h 0m 0s old.
  quiet:
    newsjury_data_age_seconds{kind="bars"}: 345600x30
    newsjury_data_age_seconds{kind="quarters"}: 5184000x30

NewsjuryFeedFailing:
  after: 30m
  fires:
    newsjury_feed_up{source="sec"}: 0x30
    newsjury_feed_up{source="rss"}: 1x30
  labels: {job: newsjury, source: sec}
  summary: The feed sec keeps failing.
  quiet:
    newsjury_feed_up{source="sec"}: 0x15 1 0x15

NewsjuryFeedSilent:
  after: 1m
  fires:
    newsjury_feed_seconds_since_item{source="rss"}: 432000x1
    newsjury_feed_news_total{source="rss"}: 12x1
  labels: {job: newsjury, source: rss}
  summary: rss has brought nothing for 5d 0h 0m 0s.
  quiet:
    newsjury_feed_seconds_since_item{source="fred"}: 432000x1
    newsjury_feed_news_total{source="fred"}: 0x1

NewsjuryNoNews:
  after: 370m
  fires:
    newsjury_news_total{outcome="item"}: 9x370
  labels: {job: newsjury}
  summary: No story has arrived for six hours.
  quiet:
    newsjury_news_total{outcome="item"}: 9x370
    newsjury_news_total{outcome="filtered"}: 0x200 1x170

"""The event log: its port, the Kafka and in-memory adapters, and the topics."""

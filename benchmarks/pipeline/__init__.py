"""The whole pipeline on real Kafka and Redis, against the same processes doing no work."""

"""Kafka and Redis as local processes, bound to loopback."""

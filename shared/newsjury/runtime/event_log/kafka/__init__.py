"""The log on Kafka. aiokafka has no type hints, so it stays inside this package."""

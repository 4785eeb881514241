"""The cache writer, which copies signals and documents from Kafka to Redis."""

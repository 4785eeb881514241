"""The cache of signals: its port, and the Redis and in-memory adapters."""

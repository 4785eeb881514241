"""The `broker_intel` agent."""

"""The `catalyst` agent."""

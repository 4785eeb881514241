"""The `fundamental` agent."""

"""The `technical` agent."""

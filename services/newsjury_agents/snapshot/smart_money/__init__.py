"""The `smart_money` agent."""

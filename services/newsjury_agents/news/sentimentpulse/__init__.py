"""The `sentimentpulse` agent."""

"""The `macromind` agent."""

"""The news agents' summaries, in English and Chinese."""

"""The learned model of tone and topic."""

"""From agents' results to a signal. Pure functions only."""

"""BUY, HOLD or AVOID: the tally, its conflicts, what holds a BUY back, and the size."""

"""A replay in which the ledger learns, and the measurement of what its calls were worth."""

"""The join of items with results: plain classes, with no I/O and no clock of their own."""

"""Tables of financial statements."""

"""The SEC's companyfacts and submissions."""

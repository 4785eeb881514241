"""Ingest: turns records on the news topic into items."""

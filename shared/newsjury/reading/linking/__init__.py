"""Finds the companies that a text is about."""

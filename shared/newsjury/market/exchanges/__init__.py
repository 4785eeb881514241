"""Ticker symbols, and the rules that differ between stock exchanges."""

"""Agents that judge the news itself, one module each."""

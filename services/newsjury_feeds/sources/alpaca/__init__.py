"""Alpaca's news."""

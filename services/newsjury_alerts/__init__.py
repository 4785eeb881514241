"""Alerts: which signals to announce, and their delivery."""

"""Symbols, companies, calendars, and market facts seen from a point in time."""

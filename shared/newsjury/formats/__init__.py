"""Parsers for users' files and providers' replies."""

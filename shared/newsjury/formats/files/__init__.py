"""From a file's bytes to its text, JSON, XML or table."""

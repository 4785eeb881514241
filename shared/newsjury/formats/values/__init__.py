"""Single values as people write them: numbers, dates and time zones."""

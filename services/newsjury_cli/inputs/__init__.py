"""What a user gives a command: files of news and market data, dates and settings."""

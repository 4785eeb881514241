"""What a user gives a command: files of news and market data, and dates."""

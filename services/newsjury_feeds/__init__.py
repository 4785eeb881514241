"""Live feeds: pollers of news and market data."""

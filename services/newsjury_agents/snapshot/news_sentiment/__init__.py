"""The `news_sentiment` agent."""

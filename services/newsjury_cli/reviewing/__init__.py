"""What `analyze` does: choose tickers, have them reviewed, and say what data they lack."""

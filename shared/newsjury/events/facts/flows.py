"""Who buys and sells: brokers, foreign investors and insiders."""

"""What every service shares: settings, logs, metrics, health, the log and the cache."""

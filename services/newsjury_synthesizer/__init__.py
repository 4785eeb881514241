"""The synthesizer: joins items with results, publishes signals and caches them."""

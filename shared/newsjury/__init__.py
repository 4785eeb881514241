"""The newsjury library: contracts, market data, reading, governance and the runtime."""

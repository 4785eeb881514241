"""The contracts: everything that is written to a topic."""

"""The ledger: how each agent's calls came out, and the weights that follow."""

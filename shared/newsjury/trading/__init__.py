"""Pure rules for trade plans, their fills and their returns."""

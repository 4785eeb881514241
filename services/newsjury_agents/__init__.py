"""The agents and the runner that hosts them."""

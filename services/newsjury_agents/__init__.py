"""The agents and the service that hosts them."""

"""The name under which `newsjury_embedded.stack` imports the agents service."""

from newsjury_agents.service import serve

__all__ = ["serve"]

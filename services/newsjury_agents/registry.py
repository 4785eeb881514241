"""Finds an agent's code by its seat."""

from importlib import import_module

from newsjury.agent import Analyze
from newsjury.events.roster import Seat


def load_agent(seat: Seat) -> Analyze:
    """Imports only that agent, so a process pays for no other's libraries."""
    analyze: Analyze = import_module(f"newsjury_agents.{seat.role}.{seat.agent_id}").analyze
    return analyze

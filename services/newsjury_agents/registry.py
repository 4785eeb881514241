"""Finds an agent's code by its id: among the built-in agents, or in an installed package."""

import inspect
from functools import partial
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from newsjury.agent import ENTRY_POINT_GROUP, Analyze
from newsjury.errors import UserError
from newsjury.events.roster import BUILT_IN, AgentSpec


def load_agent(spec: AgentSpec, model_path: Path | None = None) -> Analyze:
    """Imports only that agent, so a process does not load the other agents' libraries."""
    if (row := BUILT_IN.get(spec.agent_id)) is None:
        return _load_plug_in(_entry_point(spec.agent_id))
    module = import_module(f"newsjury_agents.{spec.role}.{spec.agent_id}")
    if hasattr(module, "__path__"):  # An agent of several modules is a package.
        module = import_module(f"{module.__name__}.agent")
    analyze: Analyze = module.analyze
    return partial(module.analyze, model_path=model_path) if row.uses_reader else analyze


def _entry_point(agent_id: str) -> EntryPoint:
    installed = entry_points(group=ENTRY_POINT_GROUP)
    found = {point.value: point for point in installed if point.name == agent_id}
    if not found:
        raise UserError(
            f"the agent {agent_id} is in extra_agents, but no installed package offers it under "
            f"the entry point group {ENTRY_POINT_GROUP} (installed: "
            f"{', '.join(sorted(installed.names)) or 'none'}); install its package beside "
            "newsjury, or set external = true if it is a program of its own"
        )
    if len(found) > 1:
        raise UserError(f"several packages offer the agent {agent_id}: {', '.join(sorted(found))}")
    (point,) = found.values()
    return point


def _load_plug_in(point: EntryPoint) -> Analyze:
    plug_in = f"the plug-in agent {point.name} ({point.value})"
    try:
        analyze: Analyze = point.load()
    except (Exception, SystemExit) as error:  # Importing runs third-party code.
        raise UserError(f"{plug_in} cannot be loaded: {type(error).__name__}: {error}") from None
    if not _takes_item_and_snapshots(analyze):
        raise UserError(f"{plug_in} must be a plain function: def analyze(item, snapshots)")
    return analyze


def _takes_item_and_snapshots(analyze: Analyze) -> bool:
    try:
        inspect.signature(analyze).bind("item", "snapshots")
    except TypeError:
        return False
    except ValueError:  # A compiled function may have no signature.
        return True
    return not (inspect.iscoroutinefunction(analyze) or inspect.isclass(analyze))

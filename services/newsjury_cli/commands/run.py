"""`newsjury run`."""

from typing import Annotated

import typer

from newsjury_cli.stack.services import SERVICES


def run(
    service: Annotated[str, typer.Argument(help=f"One of: {', '.join(SERVICES)}.")],
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="[AGENT]...", help="With `agents`: which to host. All by default."),
    ] = None,
) -> None:
    """Run one service until it is told to stop."""
    from functools import partial
    from importlib import import_module

    from newsjury.runtime.service.host import host
    from newsjury.runtime.settings import load_settings

    if service not in SERVICES:
        raise typer.BadParameter(f"{service!r} is not one of {', '.join(SERVICES)}")
    if agents and service != "agents":
        raise typer.BadParameter("only `run agents` takes names of agents")
    settings = load_settings()
    specs = {spec.agent_id: spec for spec in settings.without_external_agents().agent_specs}
    names = dict.fromkeys(name for each in agents or specs for name in each.split(",") if name)
    if unknown := [name for name in names if name not in specs]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of the agents: {', '.join(specs)}")
    serve = import_module(f"newsjury_{service}.service").serve
    if service == "agents":
        serve = partial(serve, agent_specs=[specs[name] for name in names])
    raise typer.Exit(host(service, serve, settings, SERVICES[service]))

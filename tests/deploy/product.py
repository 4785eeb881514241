"""What the real command line and settings make of a container's arguments and variables."""

import os
from collections import Counter
from unittest.mock import patch

import typer

from newsjury.runtime.settings import Settings
from newsjury_cli.main import app
from newsjury_cli.stack.services import SERVICES


def parsed(arguments):
    """The parameters of a command. Raises on an unknown command, option or value."""
    command, arguments = typer.main.get_command(app), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    return command.make_context("newsjury", arguments).params


def settings_from(variables):
    """`Settings` itself ignores a variable that it does not know."""
    names = {name.removeprefix("NEWSJURY_").partition("__")[0].lower() for name in variables}
    assert names <= Settings.model_fields.keys()
    with patch.dict(os.environ, variables, clear=True):
        return Settings()


def work_of(commands):
    """How many of these commands run each service, and each agent."""
    work = Counter()
    for arguments in commands:
        parameters = parsed(arguments)
        if arguments[0] == "run":
            work.update(parameters["agents"] or [parameters["service"]])
    return work


def all_work(settings):
    agents = [spec.agent_id for spec in settings.without_external_agents().agent_specs]
    return Counter([*SERVICES.keys() - {"agents"}, *agents])

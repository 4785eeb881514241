"""Runs the real command in a process of its own, away from the developer's settings."""

import json
import os
import subprocess
import sys
import tempfile
from typing import NamedTuple

from pydantic import SecretStr

COMMAND = (sys.executable, "-m", "newsjury_cli")


class Ran(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line) for line in self.out.split("\n") if line]


def variables(settings):
    """The NEWSJURY_* variables that give another process these settings."""

    def text(value):
        if isinstance(value, SecretStr):
            return value.get_secret_value()
        return ",".join(value) if isinstance(value, tuple) else str(value)

    chosen = {name: getattr(settings, name) for name in settings.model_fields_set}
    return {f"NEWSJURY_{name.upper()}": text(value) for name, value in chosen.items()}


def newsjury(*arguments, stdin="", settings=None, env=None, cwd=None):
    with tempfile.TemporaryDirectory() as empty:
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            capture_output=True,
            env={**os.environ, **(variables(settings) if settings else {}), **(env or {})},
            cwd=cwd or empty,
            timeout=240,
        )
    ran = Ran(done.returncode, done.stdout.decode(), done.stderr.decode())
    assert "Traceback" not in ran.err, ran.err
    return ran

"""Finds the programs that the local servers need, and fetches those that it can."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from newsjury.errors import UserError

Say = Callable[[str], None]

MIN_JAVA = 17


class Packages(NamedTuple):
    conda_forge: tuple[str, ...]
    debian: str
    homebrew: str


PACKAGES = {
    "java": Packages(("openjdk=21",), "default-jre-headless", "openjdk"),
    "mvn": Packages(("maven", "openjdk=21"), "maven", "maven"),
    "redis-server": Packages(("redis-server",), "redis-server", "redis"),
}


def find_program(name: str, tools_dir: Path, say: Say) -> Path:
    """The path of a program that `PACKAGES` lists."""
    return find_or_fetch(name, PACKAGES[name].conda_forge, _install_command(), tools_dir, say)


def find_or_fetch(
    name: str, packages: Sequence[str], install_command: str, tools_dir: Path, say: Say
) -> Path:
    """Finds a program on PATH, or installs it from conda-forge into `tools_dir`, without root."""
    prefix = tools_dir / name
    for found in (shutil.which(name), shutil.which(name, path=prefix / "bin")):
        if found and (name != "java" or _java_version(found) >= MIN_JAVA):
            return Path(found)
    conda = next(filter(None, map(shutil.which, ("micromamba", "mamba", "conda"))), None)
    if conda is None:
        raise UserError(f"{name} is missing or too old. Install it with: {install_command}")
    say(f"Installing {name} from conda-forge into {prefix}")
    tools_dir.mkdir(parents=True, exist_ok=True)
    with FileLock(tools_dir / f"{name}.lock"):
        if not (prefix / "bin" / name).exists():
            options = ["--yes", "--quiet", "--override-channels", "--channel", "conda-forge"]
            run(
                [conda, "create", *options, "--prefix", str(prefix), *packages],
                f"installing {name} (instead you can run: {install_command})",
            )
    return prefix / "bin" / name


def run(command: Sequence[str | Path], doing: str) -> None:
    """Runs a set-up step. Its output is shown only if it fails."""
    path = os.pathsep.join([str(Path(command[0]).parent), os.environ.get("PATH", "")])
    done = subprocess.run(
        command, capture_output=True, text=True, errors="replace", env={**os.environ, "PATH": path}
    )
    if done.returncode:
        output = (done.stdout + done.stderr).strip().splitlines()
        raise UserError(f"failed while {doing}: {' '.join(output[:4])[:800]}")


def _install_command() -> str:
    if sys.platform == "darwin":
        return f"brew install {' '.join(each.homebrew for each in PACKAGES.values())}"
    return f"sudo apt-get install {' '.join(each.debian for each in PACKAGES.values())}"


def _java_version(java: str) -> int:
    banner = subprocess.run([java, "-version"], capture_output=True, text=True).stderr
    version = re.search(r'version "(\d+)', banner)
    return int(version[1]) if version else 0

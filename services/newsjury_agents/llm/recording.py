"""The file of exchanges with models and searches: JSON Lines, only ever appended to."""

import datetime as dt
import re
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from pydantic import Field, ValidationError

from newsjury.errors import UserError, describe
from newsjury.events.base import Event, Time, digest
from newsjury.runtime.settings import Settings
from newsjury_agents.llm.failures import Cause

Warn = Callable[[str], object]


class Exchange(Event):
    kind: Literal["model", "search"]
    key: str
    """A hash of the question."""
    recorded_at: Time = Field(default_factory=lambda: dt.datetime.now(dt.UTC))
    agent_id: str
    model: str = ""
    system: str = ""
    prompt: str = ""
    reply: str | None = None
    """The raw reply, usable or not. Null if none came; `cause` and `error` then say why."""
    cause: Cause | None = None
    error: str | None = None
    tokens: int = Field(default=0, ge=0)


def recording_path(settings: Settings) -> Path | None:
    """By default one file for each server, since two may serve different models under one name."""
    if settings.llm_recording or not settings.llm_endpoints:
        return settings.llm_recording and settings.llm_recording.expanduser()
    first = settings.llm_endpoints[0]
    name = re.sub(r"[^A-Za-z0-9.]+", "-", first.model).strip(".-")[:80]
    return settings.data_dir / "exchanges" / f"{name}-{digest(first.base_url)[:8]}.jsonl"


class Recording:
    """`find` gives nothing until `load` is called, which only a replay does."""

    def __init__(self, path: Path | None, warn: Warn) -> None:
        self.path = path
        self.tokens_by_day: Counter[dt.date] = Counter()
        self._warn = warn
        self._known: dict[str, list[Exchange]] = defaultdict(list)
        self._is_loaded = self._has_warned = False

    def load(self) -> None:
        self._is_loaded, bad_lines = True, []
        if not self.path:
            return
        try:
            with self.path.open(encoding="utf-8-sig", errors="replace") as lines:
                for number, line in enumerate(lines, 1):
                    if line.strip() and (cause := self._read(line)):
                        bad_lines.append(f"{self.path}, line {number}: {cause}")
        except FileNotFoundError:
            return
        except OSError as error:
            raise UserError(f"cannot read the recording {self.path}: {error.strerror}") from None
        if bad_lines and not self._known:
            raise UserError(f"no recorded exchange could be read: {bad_lines[0]}")
        if bad_lines:
            self._warn(f"skipped {len(bad_lines):,} of the recording's lines: {bad_lines[0]}")

    def find(self, key: str) -> list[Exchange]:
        """The exchanges for a question's key, oldest first."""
        return self._known.get(key, [])

    def add(self, exchange: Exchange) -> None:
        """If the file cannot be written, warns once and goes on."""
        if self._is_loaded:
            self._remember(exchange)
        if not self.path:
            return
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with self.path.open("a+b", buffering=0) as file:
                # One write keeps processes from mixing their lines. A crash may have torn the last.
                file.seek(max(file.tell() - 1, 0))
                file.write(b"\n" * (file.read(1) not in b"\n") + exchange.encode() + b"\n")
        except OSError as error:
            if not self._has_warned:
                self._warn(f"exchanges are not being recorded in {self.path}: {error.strerror}")
            self._has_warned = True

    def _read(self, line: str) -> str | None:
        try:
            exchange = Exchange.model_validate_json(line)
        except ValidationError as error:
            return describe(error, limit=1)
        if exchange.schema_version != 1:
            return f"schema_version {exchange.schema_version} needs a later newsjury"
        self.tokens_by_day[exchange.recorded_at.date()] += exchange.tokens
        self._remember(exchange)
        return None

    def _remember(self, exchange: Exchange) -> None:
        self._known[exchange.key].append(exchange.model_copy(update={"system": "", "prompt": ""}))

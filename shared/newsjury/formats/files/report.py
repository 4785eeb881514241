"""What happened while files were read."""

from collections.abc import Callable
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Skipped:
    """A row that could not be used."""

    file: str
    where: str
    """`line 12` in text, `row 12` in a workbook, `record 12` in a JSON array or a feed."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.where}: skipped: {self.cause}"


@dataclass(frozen=True)
class Notice:
    """An assumption that was made, or a file that was passed over."""

    file: str
    text: str

    def __str__(self) -> str:
        return f"{self.file}: {self.text}"


@dataclass(frozen=True)
class Failed:
    """A file in a folder of which nothing was used. The command should end with status 1."""

    file: str
    cause: str

    def __str__(self) -> str:
        return f"{self.file}: {self.cause}"


@dataclass(frozen=True)
class Loaded:
    """A file that was read."""

    file: str
    format: str
    rows: int

    def __str__(self) -> str:
        return f"{self.file}: {self.rows:,} {'row' if self.rows == 1 else 'rows'} ({self.format})"


Entry = Skipped | Notice | Failed | Loaded


@dataclass
class Report:
    """Collects entries, and hands each to `listener` as it comes. `str(entry)` is its message.

    Messages quote the files' own text: make them safe before writing them to a terminal.
    """

    listener: Callable[[Entry], None] | None = None
    files: int = 0
    """How many files there are to read, for a progress bar."""
    done: int = 0
    """How many files have been started, whatever their outcome."""
    undated: list[Skipped] = field(default_factory=list)
    """The news that was yielded without a date. A caller that rejects it can `add` these."""
    skipped: list[Skipped] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    failed: list[Failed] = field(default_factory=list)
    loaded: list[Loaded] = field(default_factory=list)

    def add(self, entry: Entry) -> None:
        match entry:
            case Skipped():
                self.skipped.append(entry)
            case Notice():
                self.notices.append(entry)
            case Failed():
                self.failed.append(entry)
            case Loaded():
                self.loaded.append(entry)
        if self.listener:
            self.listener(entry)

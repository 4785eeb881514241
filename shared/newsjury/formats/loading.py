"""Reads the files and folders that a user names.

A file is used whole or not at all, apart from rows that are skipped and reported. A file that was
named and cannot be used raises `UserError`, as does a folder with nothing to use. Within a folder
such a file becomes a `Failed` entry, or a `Notice` if it is no data, and the others go on.
"""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from newsjury.errors import UserError
from newsjury.events.facts.base import Fact
from newsjury.events.facts.reference import Company
from newsjury.formats.importers import importers_for, matches
from newsjury.formats.options import ReadOptions
from newsjury.formats.paths import File, files_in
from newsjury.formats.report import Failed, Loaded, Notice, Report
from newsjury.formats.source import Source
from newsjury.market.directory import Directory, directory_of

T = TypeVar("T")
Paths = Iterable[str | Path]
Reader = Callable[[Source], tuple[str, list[T]] | None]


def read_facts(paths: Paths, options: ReadOptions, report: Report) -> Iterator[Fact]:
    """Market data. Lists of companies come first, so that the other files can draw on them."""
    files = files_in(paths)
    report.files += len(files)
    first = [file for file in files if len(files) > 1 and _may_list_companies(file, options)]
    companies: list[Company] = []
    for file in first:
        facts = _read(file, _facts, options, report)
        companies += [fact for fact in facts if isinstance(fact, Company)]
        yield from facts
    directory = directory_of(companies) if companies else None
    for file in files:
        if file not in first:
            yield from _read(file, _facts, options, report, directory)


def _may_list_companies(file: File, options: ReadOptions) -> bool:
    try:
        return bool(matches(Source(file.path, file.read(), options), "plain", "reference"))
    except UserError:
        return False


def _facts(source: Source) -> tuple[str, list[Fact]] | None:
    importers = importers_for(source)
    facts = [fact for importer in importers for fact in importer.read(source)]
    return (", ".join(importer.name for importer in importers), facts) if importers else None


def _read(
    file: File,
    reader: Reader[T],
    options: ReadOptions,
    report: Report,
    directory: Directory | None = None,
) -> list[T]:
    name = str(file.path)
    try:
        result = reader(Source(file.path, file.read(), options, report, directory))
        if result is None and file.folder:
            report.add(Notice(name, "passed over: its format is not known"))
            return []
        if result is None:
            raise UserError("its format is not known")
        if not result[1]:
            raise UserError("no usable row")
    except UserError as error:
        if file.folder is None:
            raise UserError(f"{name}: {error}") from None
        report.add(Failed(name, str(error)))
        return []
    report.add(Loaded(name, result[0], len(result[1])))
    return result[1]

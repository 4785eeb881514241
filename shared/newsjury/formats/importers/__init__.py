"""Turns files into facts. Each family is a module or package that exports `IMPORTERS`."""

from functools import cache
from importlib import import_module

from newsjury.formats.files.source import Source
from newsjury.formats.importers.base import Importer

COMBINABLE = ("reference", "prices", "company", "flows")
"""The families that may each take their part of one file, as with prices beside foreign flow."""


@cache
def family(name: str) -> tuple[Importer, ...]:
    importers: tuple[Importer, ...] = import_module(f"{__name__}.{name}").IMPORTERS
    return importers


def importers_for(source: Source) -> list[Importer]:
    """The plain form; else the first match of each combinable family; else the context family's."""
    return matches(source, "plain") or matches(source, *COMBINABLE) or matches(source, "context")


def matches(source: Source, *families: str) -> list[Importer]:
    """The first importer of each family that recognises the source."""
    firsts = (next((i for i in family(name) if i.recognises(source)), None) for name in families)
    return [importer for importer in firsts if importer]

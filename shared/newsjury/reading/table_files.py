"""Loads the reader's TOML tables."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def load_table(path: str) -> dict[str, Any]:
    """`path` is relative to this package. All callers share the result, so none may change it."""
    return tomllib.loads((files("newsjury.reading") / path).read_text(encoding="utf-8"))

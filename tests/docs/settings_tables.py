"""Writes the tables of docs/configuration.md from the settings' own docstrings."""

import ast
import inspect
import itertools

from newsjury.runtime.settings import Settings
from newsjury.runtime.settings.base import Section
from tests.support.data import ROOT

PAGE = ROOT / "docs" / "configuration.md"
MARK = "<!-- `make generate` writes all that follows. -->\n"


def descriptions(section):
    (definition,) = ast.parse(inspect.getsource(section)).body
    return {
        field.target.id: " ".join(text.value.value.split())
        for field, text in itertools.pairwise(definition.body)
        if isinstance(field, ast.AnnAssign) and isinstance(text, ast.Expr)
    }


def default(field):
    value = None if field.default_factory else field.default
    text = ",".join(map(str, value)) if isinstance(value, tuple) else value
    text = str(text).lower() if isinstance(text, bool) else text
    return "" if text in (None, "") else f"`{text}`"


def tables():
    for section in (base for base in Settings.__bases__ if issubclass(base, Section)):
        meanings = descriptions(section)
        title = inspect.getmodule(section).__doc__.splitlines()[0].removesuffix(".")
        yield f"\n## {title}\n\n| Setting | Default | Meaning |\n|---|---|---|\n"
        for name, field in section.model_fields.items():
            meaning = meanings[name].replace("|", "\\|")
            yield f"| `{name}` | {default(field)} | {meaning} |\n"


def page():
    return PAGE.read_text().partition(MARK)[0] + MARK + "".join(tables())


if __name__ == "__main__":
    PAGE.write_text(page())

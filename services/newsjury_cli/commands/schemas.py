"""`newsjury schemas`."""

from pathlib import Path
from typing import Annotated

import typer


def schemas(
    folder: Annotated[Path, typer.Argument(help="The folder to write to.")] = Path("schemas"),
) -> None:
    """Write the JSON Schemas and the AsyncAPI document."""
    from newsjury_cli.console import count_of, say
    from newsjury_cli.contracts import documents

    texts = documents()
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")
    say(f"Wrote {count_of(len(texts), 'file')} to {folder}.")

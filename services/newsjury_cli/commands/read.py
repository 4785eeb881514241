"""`newsjury read`."""

from pathlib import Path
from typing import Annotated

import typer

from newsjury_cli import options


def read(
    file: Annotated[
        Path | None,
        typer.Argument(
            help="Plain headlines, or JSON Lines with `headline` and an optional `target` name. "
            "Standard input by default.",
            show_default=False,
        ),
    ] = None,
    data: options.Data = None,
    output_format: options.Format = None,
) -> None:
    """Print each headline's companies, tone, topic and type. Needs no servers."""
    from newsjury_cli.offline.line_reading import read_lines

    read_lines(file, data, as_table=options.wants_table(output_format))

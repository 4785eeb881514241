"""`newsjury synthesize`."""

from pathlib import Path
from typing import Annotated

import typer

from newsjury_cli import options


def synthesize(
    file: Annotated[
        Path | None,
        typer.Option("--input", help="One JSON object, or JSON Lines. Standard input by default."),
    ] = None,
    pretty: Annotated[bool, typer.Option("--pretty", help="Print indented JSON.")] = False,
    output_format: options.Format = None,
) -> None:
    """Print both lenses for your own lane scores. Needs no servers.

    \b
    {"ticker": "ACME", "agents": {"technical": {"score": 0.55, "confidence": 0.8}}}
    """
    from pydantic import ValidationError

    from newsjury.errors import UserError, describe
    from newsjury.governance import synthesize as rules
    from newsjury_cli.console import say, terminal, write_line
    from newsjury_cli.inputs.lines import json_documents, name_of

    done = refused = 0
    for line, document in json_documents(file):
        try:
            card = rules.synthesize(rules.SynthesisRequest.model_validate_json(document))
        except ValidationError as error:
            say(f"error: {name_of(file)}, line {line}: {describe(error)}")
            refused += 1
            continue
        done += 1
        if options.wants_table(output_format) and not pretty:
            from newsjury_cli.views.lenses import lenses

            terminal().print(lenses(card))
        else:
            write_line(card.model_dump_json(indent=2 if pretty else None).encode())
    if refused:
        raise typer.Exit(1)
    if not done:
        raise UserError(f"{name_of(file)} is empty; give a JSON object with `ticker` and `agents`")

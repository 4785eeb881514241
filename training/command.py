"""What the training commands share."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from newsjury.errors import UserError


def parser_for(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--data", type=Path, required=True, help="the folder of labelled files")
    return parser


def run(main: Callable[[], None]) -> None:
    try:
        main()
    except UserError as error:
        sys.exit(f"Error: {error}")

"""Lines of text from a file or from standard input, however they were saved."""

import codecs
import re
import sys
from collections.abc import Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path
from typing import cast

from newsjury.errors import UserError
from newsjury.formats.files.decoding import GZIP, decoded, unpacked

_NEEDS_THE_WHOLE = (GZIP, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CHUNK_BYTES = 1 << 17


def name_of(path: Path | None) -> str:
    return "standard input" if _is_stdin(path) else str(path)


def text_lines(path: Path | None) -> Iterator[str]:
    return chain.from_iterable(arriving_lines(path))


def arriving_lines(path: Path | None) -> Iterator[list[str]]:
    """Groups of lines. None waits for a further line, so a program can converse through a pipe."""
    if path and not _is_stdin(path):
        try:
            yield _lines(path.read_bytes(), path)
        except OSError as error:
            raise UserError(f"{path}: {error.strerror}") from None
        return
    stream = cast(BufferedIOBase, sys.stdin.buffer)
    rest = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        rest += chunk if b"\n" in chunk else chunk + stream.readline()
        if rest.startswith(_NEEDS_THE_WHOLE):
            rest += stream.read()
            break
        *finished, rest = rest.split(b"\n")
        lines: list[str] = []
        try:
            for line in finished:
                lines += _lines(line + b"\n", path)
        except UserError:
            yield lines  # Those before the fault are still answered.
            raise
        yield lines
    if rest:
        yield _lines(rest, path)


def _is_stdin(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def _lines(data: bytes, path: Path | None) -> list[str]:
    text, _ = decoded(unpacked(data))
    if not text and len(data) > len(codecs.BOM_UTF32):
        raise UserError(f"{name_of(path)}: it is not text")
    lines = re.split(r"\r\n|\r|\n", text)
    return lines if lines[-1] else lines[:-1]


def json_documents(path: Path | None) -> Iterator[tuple[int, str]]:
    """Each line of JSON Lines with its number; or the whole text, if one object spans lines."""
    lines = ((number, line) for number, line in enumerate(text_lines(path), 1) if line.strip())
    for number, line in lines:
        if line.rstrip().endswith(("{", ",", ":")) and line.lstrip().startswith("{"):
            rest = list(lines)
            if not all(text.startswith('{"') for _, text in rest):
                yield number, "\n".join([line, *(text for _, text in rest)])
                return
            yield number, line
            yield from rest
        else:
            yield number, line

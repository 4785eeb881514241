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
from newsjury.formats.files.decoding import GZIP, decoded, read_all, unpacked
from newsjury.formats.files.memory import MB, memory_guard, parsing_bytes
from newsjury.formats.files.paths import File

MAX_LINE_BYTES = 64 * MB

_NOT_SPLIT_INTO_LINES = (GZIP, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_CHUNK_BYTES = 1 << 17
# A non-ASCII line is decoded alone, so that its text does not depend on what arrived with it.
_ASCII_LINES_OR_ONE_LINE = re.compile(rb"[\x01-\x7f]*\n|.*\n")


def name_of(path: Path | None) -> str:
    return "standard input" if _is_stdin(path) else str(path)


def text_lines(path: Path | None) -> Iterator[str]:
    return chain.from_iterable(arriving_lines(path))


def arriving_lines(path: Path | None) -> Iterator[list[str]]:
    """Yields lines in groups as they arrive, so that a program can converse through a pipe."""
    blocks = _stdin_blocks() if path is None or _is_stdin(path) else _file_blocks(path)
    try:
        for block in blocks:
            lines: list[str] = []
            try:
                with memory_guard(expected=sum(map(parsing_bytes, block))):
                    for data in block:
                        lines += _lines(data)
            except UserError:
                yield lines  # The lines before the fault are still answered.
                raise
            yield lines
    except UserError as error:
        raise UserError(f"{name_of(path)}: {error}") from None


def _file_blocks(path: Path) -> Iterator[list[bytes]]:
    with memory_guard():
        data = unpacked(File(path, None).read())
    yield [data]


def _stdin_blocks() -> Iterator[list[bytes]]:
    stream = cast(BufferedIOBase, sys.stdin.buffer)
    rest = b""
    while chunk := stream.read1(_CHUNK_BYTES):
        with memory_guard():
            rest += chunk if b"\n" in chunk else chunk + stream.readline(MAX_LINE_BYTES)
            if rest.startswith(_NOT_SPLIT_INTO_LINES):
                rest = unpacked(rest + read_all(stream))
                break
            finished, newline, rest = rest.rpartition(b"\n")
        if len(rest) > MAX_LINE_BYTES:
            raise UserError(f"a line is longer than the limit of {MAX_LINE_BYTES // MB} MB")
        yield _ASCII_LINES_OR_ONE_LINE.findall(finished + newline)
    yield [rest]


def _is_stdin(path: Path | None) -> bool:
    return path is None or str(path) == "-"


def _lines(data: bytes) -> list[str]:
    text, _ = decoded(data)
    if not text and len(data) > len(codecs.BOM_UTF32):
        raise UserError("it is not text")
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

"""From a file's bytes to its text."""

import codecs
import gzip
import io
import re
import zlib

from newsjury.errors import UserError

GZIP = b"\x1f\x8b"
ZIP = b"PK\x03\x04"
MAX_UNPACKED_BYTES = 2**30
MAX_PACKING_RATIO = 200
"""Real tables shrink to a twentieth at best. Only a file that is made to swell goes past this."""
ALWAYS_UNPACKED_BYTES = 2**24
BOMS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What Windows and older systems save in regions whose text is mostly not ASCII.
OTHER_SCRIPTS = ["gb18030", "big5", "cp932", "euc_kr", "cp1251", "cp1253", "cp1255", "cp1256"]

_DECLARED = re.compile(rb"<\?xml[^>]{0,100}encoding=[\"']([\w-]+)")
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x19]")
_HIGH_RUNS = re.compile(rb"[\x80-\xff]+")


def unpacked(data: bytes) -> bytes:
    if not data.startswith(GZIP):
        return data
    try:
        content = gzip.GzipFile(fileobj=io.BytesIO(data)).read(_room(len(data)) + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"the gzip file is damaged: {error}") from None
    refuse_swelling(len(data), len(content))
    return content


def refuse_swelling(packed_bytes: int, unpacked_bytes: int) -> None:
    if unpacked_bytes > _room(packed_bytes):
        raise UserError(
            f"it unpacks to more than the limit of 1 GB or {MAX_PACKING_RATIO} times its size"
        )


def _room(packed_bytes: int) -> int:
    return min(max(packed_bytes * MAX_PACKING_RATIO, ALWAYS_UNPACKED_BYTES), MAX_UNPACKED_BYTES)


def decoded(data: bytes, encoding: str | None = None) -> tuple[str, str | None]:
    """The text, and a notice if it rests on a guess. Bytes that are no text give no text."""
    if data.startswith(ZIP):
        return "", None
    encoding = _unicode_form(data) or encoding
    if encoding:
        try:
            return _tidy(data.decode(encoding)), None
        except UnicodeError as error:
            raise UserError(f"the text is not valid {encoding}: {error}") from None
    if b"\0" in data[:1000] and _CONTROL.search(data[:1000]):
        return "", None
    try:
        return _tidy(data.decode()), None
    except UnicodeDecodeError:
        text, notice = _guessed(data)
        return _tidy(text), notice


def _tidy(text: str) -> str:
    """Without byte order marks, which joined files repeat, NUL padding or the end mark of DOS."""
    return text.replace("\ufeff", "").replace("\0", "").rstrip("\x1a")


def _unicode_form(data: bytes) -> str | None:
    for bom, name in BOMS.items():
        if data.startswith(bom):
            return name
    even, odd = data[0:40:2], data[1:40:2]
    if even and odd and not any(odd) and all(even):
        return "utf-16-le"
    return "utf-16-be" if even and odd and not any(even) and all(odd) else None


def _guessed(data: bytes) -> tuple[str, str | None]:
    if declared := _DECLARED.match(data):
        try:
            return data.decode(declared[1].decode()), None
        except (LookupError, UnicodeError):
            pass
    text = data.decode(errors="replace")
    broken = text.count("\ufffd")
    if len(text) - len(text.encode("ascii", "ignore")) > 2 * broken:
        line = text.count("\n", 0, text.index("\ufffd")) + 1
        return text, f"bytes that are not UTF-8 were replaced, first on line {line}"
    encoding = _legacy_encoding(data)
    notice = f"not UTF-8, so read as {encoding}; if letters look wrong, pass --encoding"
    return data.decode(encoding, errors="replace"), notice


def _legacy_encoding(data: bytes) -> str:
    """Lone accents and curly quotes among ASCII are Western; detectors often get those wrong."""
    runs = _HIGH_RUNS.findall(data[:1_000_000])
    if sum(map(len, runs)) <= 1.5 * len(runs):
        return "cp1252"
    from charset_normalizer import from_bytes  # Slow to import and rarely needed.

    best = from_bytes(data, cp_isolation=[*OTHER_SCRIPTS, "cp1252"]).best()
    return best.encoding if best else "cp1252"

"""From a file's bytes to its text."""

from __future__ import annotations

import re
from pathlib import Path

from ..options import MAX_BYTES
from ..problems import DeckError, Line, Problem

ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1251", "cp866", "cp1252")
_RTF = b"{\\rtf"


def refuse(file: str, message: str, line: int = 1) -> DeckError:
    return DeckError([Problem(Line(file, line), message)])


def read_bytes(path: Path, limit: int = MAX_BYTES) -> bytes:
    try:
        with path.open("rb") as file:
            data = file.read(limit + 1)
    except OSError as error:
        raise refuse(str(path), f"cannot be read: {error.strerror}", 0) from None
    if len(data) > limit:
        raise refuse(str(path), f"the file is larger than the limit of {limit:,} bytes")
    return data


def is_native(data: bytes) -> bool:
    """GPSS World saves a binary header and then RTF; a word processor saves RTF alone."""
    start = data.find(_RTF)
    return start == 0 or (start > 0 and b"\0" in data[:start])


def decode(data: bytes, encoding: str | None = None) -> str:
    if is_native(data):
        from striprtf.striprtf import rtf_to_text

        rtf = data[data.index(_RTF) :].partition(b"\0")[0].decode("cp1251", errors="replace")
        return str(rtf_to_text(rtf, encoding=encoding or "cp1251", errors="replace"))
    if encoding is None:
        import chardet

        encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=MAX_BYTES)[
            "encoding"
        ]
    return data.decode(encoding or "utf-8", errors="replace")


def split_lines(text: str, file: str) -> list[Line]:
    text = text.removeprefix("\ufeff").rstrip("\x1a\0\r\n \t")
    rows = re.split(r"\r*\n|\r", text)
    return [Line(file, number, row) for number, row in enumerate(rows, start=1)]

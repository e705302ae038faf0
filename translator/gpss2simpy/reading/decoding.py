"""From a file's bytes to its lines."""

from __future__ import annotations

import re
from pathlib import Path
from xml.etree import ElementTree

from simpy_gpss.io.files import encoding_of

from ..options import MAX_BYTES, MAX_DOCUMENT, MAX_LINES
from ..problems import Line, refuse
from .documents import TooLarge, is_binary_document, pdf_text, word_text

RTF = re.compile(rb"\{\\u?rtf")
_RTF_CODE_PAGE = re.compile(rb"\\(?:ansicpg|fcharset)\d+")
_RTF_RAW_BYTE = re.compile(rb"[\x80-\xff]")
# A form feed beside a line end only turns the page, and must not shift the line numbers.
_LINE_END = re.compile(r"\f?(?:\r?\r?\n|\r)\f?|[\v\f\x85\u2028\u2029]")
_XML = re.compile(r"\ufeff?\s*<(\?xml|!DOCTYPE|ExtendedGpssModel)\b")
_SAVED_SIMULATION = re.compile(rb"..\0\0.\w+ Version", re.DOTALL)
_REPORT = re.compile(
    r"[ \t]*(GPSS World Simulation Report|START.TIME +END.TIME|RELATIVE CLOCK:|LINE# +STMT#)",
    re.IGNORECASE,
)


def is_encoding(name: object) -> bool:
    try:
        b"\0\0\0\0".decode(str(name), errors="replace")
    except (LookupError, ValueError):
        return False
    return isinstance(name, str)


def read_text(path: Path, encoding: str | None = None, limit: int = MAX_BYTES) -> tuple[str, bool]:
    """A file's text, and whether GPSS World or GPSS Studio saved it."""
    size = MAX_DOCUMENT if is_binary_document(path) else limit
    try:
        with path.open("rb") as file:
            data = file.read(size + 1)
    except OSError as error:
        raise refuse(path, f"cannot be read: {error.strerror}", 0) from None
    if _SAVED_SIMULATION.match(data):
        raise refuse(path, "this is a saved simulation (.sim), not a deck; give the .gps file")
    if len(data) > size:
        raise refuse(path, f"the file is larger than the limit of {size:,} bytes")
    if is_binary_document(path):
        return _from_document(data, path, limit), False
    # World saves a binary header and then RTF; a word processor saves RTF alone.
    start = rtf.start() if (rtf := RTF.search(data)) else -1
    native = start > 0 and b"\0" in data[:start]
    if native or start == 0:
        return _from_rtf(data[start:].partition(b"\0")[0], path, encoding), native
    text = data.decode(encoding or encoding_of(data), errors="replace")
    if data.startswith((b"PK\3\4", b"%PDF", b"\xd0\xcf\x11")) or text.rstrip("\0").count("\0") > 8:
        raise refuse(path, "this is no text file; save it as plain text, or name its --encoding")
    return (_from_studio(text, path), True) if _XML.match(text) else (text, False)


def _from_document(data: bytes, path: Path, limit: int) -> str:
    kind, text_of = ("PDF", pdf_text) if path.suffix.lower() == ".pdf" else ("Word", word_text)
    try:
        text = text_of(data)
        if len(text) > limit:
            raise TooLarge(f"{limit:,} characters")
    except ModuleNotFoundError:
        advice = 'in a clone of gpss2simpy, run: pip install ".[documents]"'
        raise refuse(path, f"reading {kind} needs the extra `documents`; {advice}", 0) from None
    except TooLarge as excess:
        raise refuse(path, f"the document is larger than the limit of {excess}", 0) from None
    except Exception as error:  # noqa: BLE001 (on damaged input, the libraries raise any class)
        cause = f"this {kind} file is damaged or has a password ({str(error)[:100]})"
        raise refuse(path, f"{cause}; save it anew, or save its text", 0) from None
    return _paired(text)


def _paired(text: str) -> str:
    """RTF and PDF give a character beyond U+FFFF as two halves."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _from_rtf(rtf: bytes, path: Path, encoding: str | None) -> str:
    from striprtf.striprtf import rtf_to_text

    if encoding:
        # Charset 1 is "the default", which the document's and the fonts' own would override.
        rtf = _RTF_CODE_PAGE.sub(rb"\\fcharset1", rtf)
        rtf = _RTF_RAW_BYTE.sub(lambda byte: b"\\'%02x" % ord(byte[0]), rtf)
    source = rtf.decode("utf-8" if rtf.startswith(b"{\\urtf") else "cp1251", "replace")
    try:
        return _paired(rtf_to_text(source, encoding or "cp1251", "replace"))
    except (LookupError, ValueError, OverflowError):
        raise refuse(
            path, "the formatted text in this file is damaged; save it anew, or save its text"
        ) from None


def _from_studio(xml: str, path: Path) -> str:
    """A .gpsx file has an element for each line, in order; its `Id` is no line number."""
    advice = "give a deck or a .gpsx file"
    if "<!DOCTYPE" in xml:  # only there can entities be declared, which may expand without bound
        cause = "this XML has a DOCTYPE, which a GPSS Studio model never has"
        raise refuse(path, f"{cause}; {advice}", 0)
    try:
        root = ElementTree.fromstring(xml.lstrip("\ufeff \t\r\n"))
    except ElementTree.ParseError as error:
        raise refuse(path, f"the XML in this file is damaged: {error}", 0) from None
    if root.tag.rpartition("}")[2] != "ExtendedGpssModel":
        cause = "this XML is no GPSS Studio model: it lacks <ExtendedGpssModel>"
        raise refuse(path, f"{cause}; {advice}", 0)
    return "\n".join("".join(line.itertext()) for line in root.iterfind(".//{*}Line"))


def split_lines(text: str, file: str) -> list[Line]:
    text = text.removeprefix("\ufeff").rstrip("\x1a\0\r\n \t")
    rows = _LINE_END.split(text, maxsplit=MAX_LINES)
    if len(rows) > MAX_LINES:
        raise refuse(file, f"the deck is longer than the limit of {MAX_LINES:,} lines", MAX_LINES)
    return [Line(file, number, row) for number, row in enumerate(rows, start=1)]


def report_heading(lines: list[Line]) -> Line | None:
    return next((line for line in lines if _REPORT.match(line.text)), None)

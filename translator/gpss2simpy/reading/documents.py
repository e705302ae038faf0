"""The text of Word and PDF files, and the listings in Markdown and LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

from ..options import MAX_BYTES, MAX_PAGES, MAX_UNPACKED

MARKUP_SUFFIXES = (".md", ".markdown", ".tex")
BINARY_SUFFIXES = (".docx", ".pdf")
_CHOICE = re.compile(r"(.+)#([0-9]{1,6})", re.DOTALL)
_ENVIRONMENTS = ("verbatim", "verbatim*", "Verbatim", "lstlisting", "minted", "alltt", "comment")
_LATEX_LANGUAGE = re.compile(r"language\s*=\s*\{?([\w+]+)|\{([\w+]+)\}\s*$")
_WORD_RUNS = ".//w:r[not(ancestor::w:del or ancestor::w:moveFrom)][count(ancestor::w:p) = 1 + %d]"
_WORD_BOXES = ".//w:txbxContent[not(ancestor::*[local-name() = 'Fallback'])]"


class TooLarge(Exception):
    """A document is past the limit that the message gives."""


class Listing(NamedTuple):
    first_line: int
    text: str
    language: str


def is_markup(path: Path) -> bool:
    return path.suffix.lower() in MARKUP_SUFFIXES


def is_binary_document(path: Path) -> bool:
    return path.suffix.lower() in BINARY_SUFFIXES


def file_and_number(path: Path) -> tuple[Path, int | None]:
    """`notes.md#2` is the second deck or report of a document, unless a file has that name."""
    if (choice := _CHOICE.fullmatch(path.name)) and not path.exists():
        file = path.parent / choice[1]
        if is_markup(file) or is_binary_document(file):
            return file, int(choice[2])
    return path, None


def word_text(data: bytes) -> str:
    from zipfile import ZipFile

    from docx import Document

    # python-docx would unpack every part whole, whatever size the archive states for it.
    lean, room = BytesIO(), MAX_UNPACKED
    with ZipFile(BytesIO(data)) as packed, ZipFile(lean, "w") as unpacked:
        for name in dict.fromkeys(packed.namelist()):
            with packed.open(name) as member:
                part = member.read(room + 1) if name.endswith((".xml", ".rels")) else b""
            if (room := room - len(part)) < 0:
                raise TooLarge(f"{MAX_UNPACKED:,} bytes when unpacked")
            unpacked.writestr(name, part)
    return "\n".join(_word_lines(Document(lean).element.body))


def _word_lines(parent: Any, depth: int = 0) -> Iterator[str]:
    """The lines from the XML, since `Paragraph.text` omits tracked insertions and text boxes."""
    for element in parent.iterchildren("{*}*"):
        if element.tag.endswith("}p"):
            yield "".join(run.text for run in element.xpath(_WORD_RUNS % depth))
            for box in element.xpath(_WORD_BOXES) if not depth else ():
                yield from _word_lines(box, depth + 1)
        elif element.tag.endswith("}tr"):
            cells = element.iterchildren("{*}tc", "{*}sdt")
            yield "\t".join("\n".join(_word_lines(cell, depth)) for cell in cells)
        else:
            yield from _word_lines(element, depth)


def pdf_text(data: bytes) -> str:
    import logging

    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)  # it logs each flaw that it overcomes
    pages = PdfReader(BytesIO(data)).pages
    if len(pages) > MAX_PAGES:
        raise TooLarge(f"{MAX_PAGES:,} pages")
    texts, room = [], MAX_UNPACKED
    for page in pages:
        if (contents := page.get_contents()) is None:
            continue
        size = len(contents.get_data())
        if size > MAX_BYTES or (room := room - size) < 0:
            raise TooLarge(f"{MAX_UNPACKED:,} bytes when unpacked, or {MAX_BYTES:,} on a page")
        texts.append(page.extract_text(extraction_mode="layout"))
    return "\n".join(texts)


def markdown_listings(text: str) -> list[Listing]:
    from markdown_it import MarkdownIt

    return [
        Listing(token.map[0] + 2, token.content, token.info.strip().lower())
        for token in MarkdownIt().disable("inline").parse(text)
        if token.type == "fence" and token.map
    ]


def latex_listings(text: str) -> list[Listing]:
    from pylatexenc import latexwalker, macrospec

    found: dict[int, Listing] = {}

    class Verbatim(macrospec.MacroStandardArgsParser):  # type: ignore[misc]
        """The library's own knows no environment but `verbatim`."""

        def __init__(self, name: str) -> None:
            super().__init__()
            self.end = f"\\end{{{name}}}"

        def parse_args(self, w: Any, pos: int, parsing_state: Any = None) -> tuple[Any, int, int]:
            body = text[pos : end if (end := text.find(self.end, pos)) >= 0 else None]
            if "comment" not in self.end:
                found[pos] = _latex_listing(body, w.pos_to_lineno_colno(pos)[0])
            return macrospec.ParsedMacroArgs(), pos, len(body)

    context = latexwalker.get_default_latex_context_db()
    verbatim = [macrospec.EnvironmentSpec(name, Verbatim(name)) for name in _ENVIRONMENTS]
    context.add_context_category("listings", environments=verbatim, prepend=True)
    latexwalker.LatexWalker(text, context).get_latex_nodes()
    return sorted(found.values())


def _latex_listing(rest: str, line: int) -> Listing:
    """The code begins on the line after the options, which may fill several."""
    head = re.match(r"[ \t]*\[(?:\{[^{}]*\}|[^\]])*+\].*\n|[ \t]*(?:\{.*)?\n|", rest)
    assert head is not None
    named = _LATEX_LANGUAGE.search(head[0])
    language = (named[1] or named[2]).lower() if named else ""
    return Listing(line + head[0].count("\n"), rest[head.end() :], language)

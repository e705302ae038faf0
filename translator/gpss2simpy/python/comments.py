"""A deck's comments without their decoration, and its opening comment as a docstring."""

from __future__ import annotations

import re
from itertools import groupby
from textwrap import dedent

from simpy_gpss.core.strings import printable

_ORNAMENTS = "*-=_#~+|/\\<>.;:─━═│║ "
_RULES = "*-=_#~─━═"
_COLUMN_TITLES = re.compile(r"(?i)\s*(number\s+\*?)?loc\w*\s+operation\s+a,b,c\S*(\s+comments?)?")
_BANNER = re.compile(r"(\w +){4,}\w|[А-ЯЁ ]+")
_SECTION_TITLE = re.compile(r"(?i)\b(definitions?|declarations?|initiali[sz]ations?|segment)\b")


def undecorated(line: str) -> str:
    """A line without the frame around it; nothing of a banner."""
    line = printable(line.expandtabs(4)).rstrip()
    if not line.strip(_ORNAMENTS):
        return ""
    words = line.rstrip(_RULES)
    if len(line) - len(words) > 2 or (line.endswith("*") and words.endswith(" ")):
        line = words.rstrip()
    words = line.lstrip().lstrip(_RULES)
    if len(line.lstrip()) - len(words) > 2 or line.startswith(("* ", "** ")):
        line = words
    return "" if _COLUMN_TITLES.fullmatch(line) else line


def paragraphs(lines: list[str]) -> list[list[str]]:
    """The runs of lines between banners and empty lines, each moved to the margin."""
    runs = groupby(map(undecorated, lines), key=bool)
    return [dedent("\n".join(run)).split("\n") for has_words, run in runs if has_words]


def prose(lines: list[str]) -> list[str]:
    return [line for paragraph in paragraphs(lines) for line in paragraph]


def spaced(lines: list[str]) -> list[str]:
    """As `prose`, with an empty line wherever the deck sets a paragraph apart from what is above."""
    found = [line for paragraph in paragraphs(lines) for line in ("", *paragraph)]
    return found[1:] if found and undecorated(lines[0]) else found


def is_section_title(line: str) -> bool:
    return len(line.split()) < 5 and _SECTION_TITLE.search(line) is not None


def split_opening(lines: list[str]) -> tuple[list[list[str]], list[str]]:
    """The paragraphs that describe the deck, and the title that belongs to its first statement."""
    found = paragraphs(lines)
    is_set_off = len(found) > 1 and lines[-2] == "" and len(lines[-1].split()) in (1, 2, 3)
    is_set_off |= len(found) > 1 and _BANNER.fullmatch(found[-1][0].strip()) is not None
    if found and len(found[-1]) == 1 and (is_set_off or is_section_title(found[-1][0])):
        return found[:-1], found[-1]
    return found, []


def docstring(parts: list[list[str]]) -> str:
    text = "\n\n".join("\n".join(paragraph) for paragraph in parts).strip()
    text = re.sub(r'"(?="|$)|^"', r'\\"', text.replace("\\", "\\\\"))
    return f'"""{text}\n"""' if "\n" in text else f'"""{text}"""'

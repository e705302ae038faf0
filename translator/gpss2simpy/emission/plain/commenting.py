"""Comments that fit plain code: those about GPSS alone go, and what only seems idle says why it is there."""

from __future__ import annotations

import re
from itertools import dropwhile

from ...language.verbs import VERBS
from ...python.code import Item, Remark, bodies, descend, text_of
from ...python.comments import prose, spaced, undecorated

_OF_THE_DECK = re.compile(
    r"(?i).*\bTG1\b.*|.* to parameters|(gpss\S* )?(control( statements| cards)?|block section|timer( segment)?"
    r"|(\w+ )?(declaration|defin[ai]tion)s?( segment)?|(define|boolean) variables)"
)
_ORNAMENT = re.compile(r"^--(?=\w)|(?<=[\w!])\*$")
_REASONS = {
    r"self\.around\(.*, 0(, closed=True)?\)(\)$|, self\.)": (
        "A spread of 0 still takes a random number, as in GPSS."
    ),
    r"self\.higher_first\(\)": "If that has woken a process of higher priority, it moves first.",
    r"self\.others_first\(\)": "The others that can move at this instant do so first.",
    r"\b(all|any)\(\[": "A list, so that every term is read, and a change in any wakes a waiter.",
    r"\([^()]* [<>=!]= [^()]*\) [<>=!]=? [2-9]": (
        "As in the deck, a truth (0 or 1) is compared with more than 1: check its brackets."
    ),
    r"self\.tag\(": "A tag is for the log of visits.",
}
"""By the code that they explain, which gets them at its first use."""


def without_stray_comments(items: list[Item]) -> None:
    """Blocks that were commented out go, as do titles of the deck's layout and echoes of a name."""
    for item in descend(items):
        remark, target = item.remark, text_of(item).partition(" = ")[0]
        is_echo = target == "self." + "_".join(remark.beside.lower().split())
        beside = "" if is_echo or _is_stray(remark.beside) else remark.beside
        above = [_ORNAMENT.sub("", line) for line in remark.above if not _is_stray(line)]
        item.remark = Remark(above, beside, remark.origins)


def with_reasons(members: list[Item]) -> None:
    """Also, no body begins with an empty line."""
    unsaid = dict(_REASONS)
    for item in descend(members):
        for code in [code for code in unsaid if re.search(code, text_of(item))]:
            item.remark.above = [*spaced(item.remark.above), unsaid.pop(code)]
        for body in bodies(item):
            for first in [each for each in body if text_of(each) or prose(each.remark.lines())][:1]:
                first.remark.above = [*dropwhile(lambda line: not line, spaced(first.remark.above))]


def _is_stray(line: str) -> bool:
    words = undecorated(line).split()
    if _OF_THE_DECK.fullmatch(" ".join(words)):
        return True
    if len(words) == 1:  # what a REALLOCATE has left
        return re.fullmatch(r"([A-Z]{3},\d+,?)+", words[0]) is not None
    return 1 < len(words) < 4 and words[-2] in VERBS
